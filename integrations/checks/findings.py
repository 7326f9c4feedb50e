"""What a change breaks, which tests it affects, and which docs it leaves behind."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field

from programs import Json, ask, differing_paths

MOST_LISTED = 1000
# Drift is filtered here, so all of it must be asked for.
MOST_DRIFT = 1_000_000

# The kinds of change to a symbol that can cause each kind of drift. The others need a removal.
CAUSES = {"signature": {"signature"}, "open-but-built": {"added", "renamed", "moved"}}
REMOVALS = {"deleted", "renamed", "moved"}


@dataclass
class Findings:
    """Each part is `None` if it could not be checked, and `notes` then says why."""

    range: str | None = None
    """The commits before and after the change, as `A..B`."""
    impact: Json | None = None
    tests: Json | None = None
    drift: list[Json] | None = None
    notes: list[str] = field(default_factory=list)
    """Failures, warnings and gaps."""

    def is_free_of_broken_uses(self) -> bool:
        """A check that could not run proves nothing, so it doesn't pass either."""
        return self.impact is not None and self.impact["broken_count"] == 0


def examine(binary: str, base: str, tip: str, *, has_history: bool = True) -> Findings:
    """Examines the change from the commit `base` to the commit `tip`."""
    found = Findings(range=f"{base}..{tip}")
    diff = f"--diff={found.range}"
    impact = ask(binary, "impact", diff, "--format=markdown", f"--limit={MOST_LISTED}")
    found.impact = fresh_data("impact", impact, found.notes)
    found.tests = fresh_data("affected-tests", ask(binary, "affected-tests", diff), found.notes)
    if not has_history:
        found.drift = []
        return found

    drift = ask(binary, "drift", f"--since={base}", f"--limit={MOST_DRIFT}")
    if drift["status"] == "ok" and keeps_every_definition(found.impact):
        # The other gaps are about names that were not examined, and would be on every commit.
        drift["gaps"] = [gap for gap in drift["gaps"] if gap["kind"] == "history"]
    since_base = fresh_data("drift", drift, found.notes)
    if since_base is not None:
        changes = found.impact["changes"] if found.impact else []
        found.drift = caused_by_change(since_base["results"], base, tip, changes)
    return found


def keeps_every_definition(impact: Json | None) -> bool:
    """Whether it is certain that no symbol has gone, moved or got another signature."""
    if impact is None or impact["change_count"] > len(impact["changes"]):
        return False
    return all(change["change"] in ("added", "body", "cosmetic") for change in impact["changes"])


def fresh_data(command: str, envelope: Json, notes: list[str]) -> Json | None:
    """The data in `envelope`, if it is fresh. All else that it says is added to `notes`."""
    if envelope["status"] != "ok":
        notes.append(f"{command} was not checked: {envelope['reason']}; {envelope['hint']}")
        return None
    if envelope["stale"]:
        stale = [one for one in envelope["freshness"].values() if one["state"] != "fresh"]
        cause = stale[0].get("error") or stale[0].get("reason") or stale[0]["state"]
        notes.append(
            f"{command} was not checked: the graph is stale ({cause}); run intel-query refresh"
        )
        return None
    remarks = [f"warning: {warning}" for warning in envelope["warnings"]]
    remarks += [f"gap: {gap['hint']}" for gap in envelope["gaps"]]
    notes.extend(remark for remark in remarks if remark not in notes)
    data: Json = envelope["data"]
    return data


def caused_by_change(drift: list[Json], base: str, tip: str, changes: list[Json]) -> list[Json]:
    """`drift` reads the work tree, so what is due to edits that `tip` lacks is left out here."""
    in_change = differing_paths(base, tip)
    only_on_disk = differing_paths(tip)

    def is_caused(finding: Json) -> bool:
        if finding["commit"] is not None:
            return True
        target = finding["target"]
        if is_among(target, in_change) and not is_among(target, only_on_disk):
            return True
        return any(explains(change, finding) for change in changes)

    return [finding for finding in drift if is_caused(finding)]


def is_among(target: str, paths: list[str]) -> bool:
    """Whether `target` is one of `paths`, a symbol in one, or a folder that holds one."""
    folder = target.removesuffix("/") + "/"
    return any(
        target == path or target.startswith(f"{path}#") or path.startswith(folder) for path in paths
    )


def explains(change: Json, finding: Json) -> bool:
    # Paths are not compared, because the symbol may have moved since the line was written.
    old_id: str = change.get("was") or change["id"]
    changed = old_id.rpartition("#")[2]
    meant = finding["target"].rpartition("#")[2]
    return changed == meant and change["change"] in CAUSES.get(finding["kind"], REMOVALS)


def what_happened(finding: Json) -> str:
    """The kind of a drift, and where the code went."""
    if finding["kind"] == "signature":
        return f"signature, now {finding['new_signature']}"
    if finding["now"]:
        return f"{finding['kind']}, now {finding['now']}"
    return f"{finding['kind']}, was {finding['target']}"


def shell_line(command: Json) -> str:
    """A command of `affected-tests`, as a POSIX shell would take it in the root."""
    words = shlex.join(command["argv"])
    if command["cwd"] == ".":
        return words
    return f"(cd {shlex.quote('./' + command['cwd'])} && {words})"
