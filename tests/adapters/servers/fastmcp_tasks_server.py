"""The ways that fastmcp has to make a background task.

They get a server of their own. On fastmcp 2, a proxy's backend starts a worker on the same
in-memory queue at each lookup, and can take a task with it when it stops.
"""

import asyncio
from datetime import timedelta

from behaviour import act
from docket import Retry, Timeout
from fastmcp import Context, __version__
from fastmcp.dependencies import Depends
from fastmcp.tools import Tool
from fastmcp_features import MAJOR, dependency, plain
from mcp import types

DEPENDENCY, TWICE, LIMIT = Depends(dependency), Retry(attempts=2), Timeout(timedelta(seconds=0.05))


# fastmcp 2.14.0 finds a task only by its function's own name.
async def background(do: str = "", key: str = ""):
    return await plain(do, key)


async def dependent(do: str = "", key: str = "", _=DEPENDENCY):
    return "fine"


async def retried(do: str = "", key: str = "", retry=TWICE):
    return await plain("crash" if retry.attempt == 1 else do)


async def limited(do: str = "", key: str = "", _=LIMIT):
    await asyncio.sleep(30)


async def unsendable(do: str = "", key: str = "") -> dict[str, int]:
    return {"hunter2": object()}


async def generator(do: str = "", key: str = ""):
    yield await plain(do)


async def asking(context: Context, do: str = "", key: str = ""):
    if context.input_responses:
        return await plain(do)
    form = {"message": "Go on?", "requestedSchema": {"type": "object", "properties": {}}}
    request = {"method": "elicitation/create", "params": form}
    return types.InputRequiredResult(input_requests={"sure": request})


async def slow_prompt(do: str):
    await act(do)
    return "fine"


def add_tasks(server):
    tools = [background, dependent, retried, limited]
    if MAJOR > 3:
        server.add_extension(__import__("fastmcp_tasks").TasksExtension())
        server.add_tool(Tool.from_tool(Tool.from_function(background, task=True), name="renamed"))
        tools += [unsendable, asking] + ([] if __version__ == "4.0.0" else [generator])
    else:
        server.prompt(slow_prompt, task=True)
    for tool in tools:
        server.tool(tool, task=True)
