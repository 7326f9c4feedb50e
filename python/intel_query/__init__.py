"""Ask intel-query about a repository's code, plans and docs.

Every answer is fresh and whole, or says how it isn't. The `intel-query` binary decides that; this
module only carries calls to it.

    with intel_query.Client(root=".") as client:
        answer = client.query("callers", symbol="tax")
        print(answer.stale, answer.data["results"])
"""

from ._answer import Answer, Gap, Unavailable
from ._binary import find_binary
from ._client import Client, heal_section_package

__all__ = ["Answer", "Client", "Gap", "Unavailable", "find_binary", "heal_section_package"]
