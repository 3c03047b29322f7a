"""An MCP server on the root catalog: `make example`, or server.py [PORT].

The keys are demo-free and demo-pro, in X-API-Key. LEDGER names a file to keep the credits in.
"""

import os
import sys
import time
from collections import defaultdict, deque

from ledger import GRANTS, SqliteLedger
from mcp.server.mcpserver import MCPServer

import acme_errors as errors
from acme_errors.mcp import Call, current_call, install

COMPONENTS = {"button": "<button>", "card": "<article>", "dialog": "<dialog>"}
SEARCHES, WINDOW = 3, 2.0
searched: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=SEARCHES))


def before(call: Call) -> None:
    """Find out who is calling, and refuse what they may not do."""
    key = call.headers.get("x-api-key")
    if key and key not in GRANTS:
        raise errors.RevokedError()
    call.caller = key or None
    if call.tool == "search_components":
        recent, now = searched[key or call.context.request.client.host], time.monotonic()
        if len(recent) == SEARCHES and (wait := recent[0] + WINDOW - now) > 0:
            raise errors.SearchRateLimitedError(limit=SEARCHES, retry_after=wait)
        recent.append(now)
    elif call.tool == "build" and not key:
        raise errors.KeyRequiredError()


server = MCPServer("acme", log_level="WARNING")
install(server, ledger=SqliteLedger(os.environ.get("LEDGER", ":memory:")), before=before)


@server.tool()
def search_components(query: str) -> list[str]:
    """Find components. It is free, and needs no key."""
    return [name for name in COMPONENTS if query in name]


@server.tool()
async def build(components: list[str]) -> str:
    """Build a page, for 2 credits."""
    await current_call().charge(2)
    page = "".join(COMPONENTS.get(name, "") for name in components)
    if not page:
        raise errors.NoComponentsError()  # The catalog says `refund: true`.
    return page


@server.tool()
def claim_trial_key(token: str) -> str:
    """Trade the token "welcome" for a key."""
    steps = ["Ask for a new token.", "Send the key in X-API-Key."]
    if current_call().caller:
        raise errors.TrialClaimRefusedError(reason="already_keyed", setup=steps)
    if token != "welcome":
        raise errors.TrialClaimRefusedError(reason="claim_invalid", setup=steps)
    return "demo-free"


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8000
    print(f"Serving on http://127.0.0.1:{port}/mcp", flush=True)
    server.run("streamable-http", host="127.0.0.1", port=port)
