"""A running server, and the check of a page by axe."""

import os
import subprocess

from repository import PROJECT

AXE = PROJECT / "ui/node_modules/axe-core/axe.min.js"


class Server:
    def __init__(self, repository, *arguments):
        arguments = arguments or ("ui", "--no-open", "--listen", "0")
        self.process = subprocess.Popen(
            [os.environ["INTEL_QUERY_BIN"], *arguments],
            cwd=repository.root,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        announcement = self.process.stderr.readline()
        self.address = announcement.split("//")[1].strip().removesuffix("/ui")
        self.url = f"http://{self.address}/ui"

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.process.stderr.close()


def serious_findings(page):
    # The page's policy would refuse a script tag, but it doesn't bind the debugger.
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run()")["violations"]
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
