"""A client of server.py that branches on codes and waits when told to: client.py [URL]."""

import asyncio
import sys
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from tenacity import RetryCallState, retry

import acme_errors as errors


def delay(state: RetryCallState) -> float | None:
    return errors.retry_delay(state.outcome and state.outcome.exception(), state.attempt_number)


@retry(
    retry=lambda state: state.attempt_number < 5 and delay(state) is not None,
    wait=lambda state: delay(state) or 0,
    before_sleep=lambda state: print(f"  told to wait {state.upcoming_sleep:.1f} s"),
)
async def call(client: Client, tool: str, **arguments: Any) -> Any:
    try:
        result = await client.call_tool(tool, arguments)
    except MCPError as failure:
        errors.raise_for_error(failure)
        raise
    if (cost := errors.read_cost(result)) and cost.credits_charged:
        print(f"  charged {cost.credits_charged}, refunded {cost.credits_refunded}")
    errors.raise_for_error(result)
    return result.structured_content["result"]


async def tour(client: Client) -> None:
    for query in "button", "card", "dialog", "a":
        print("found", await call(client, "search_components", query=query))
    for components in ["nothing"], ["card"], ["button"], ["dialog"]:
        try:
            print("built", await call(client, "build", components=components))
        except errors.NoComponentsError:
            print("nothing matched", components)
        except errors.AnyAccountError as error:
            print(f"gave up: {error.code}, see {error.docs}")
    try:
        await call(client, "claim_trial_key", token="welcome")
    except errors.TrialClaimRefusedError as error:
        print("no trial:", error.reason)


async def main(url: str = "http://127.0.0.1:8000/mcp") -> None:
    async with (
        httpx2.AsyncClient(headers={"X-API-Key": "demo-free"}) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        await tour(client)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
