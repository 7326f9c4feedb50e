"""Use the servers through the official MCP SDK, and check the OpenAPI document."""

import asyncio
import json
import sys
import urllib.request

from mcp import Client, StdioServerParameters
from openapi_spec_validator import validate

VALUES = {
    "symbol": "tax",
    "text": "tax",
    "question": "what is the tax",
    "fragment": "lib",
    "path": "lib.py",
    "paths": ["lib.py"],
    "plan": "billing",
    "place": "app.py:3",
    "from": "tax",
    "to": "bill",
}


async def use(name, server, mode):
    async with Client(server, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) >= 12
        for tool in tools:
            assert tool.annotations.read_only_hint and tool.description
            arguments = {k: v for k, v in VALUES.items() if k in tool.input_schema["properties"]}
            reply = await client.call_tool(tool.name, arguments)
            assert json.loads(reply.content[-1].text)["status"] == "ok", (tool.name, reply)
    print(name, "ok")


async def use_compact(name, server, mode):
    async with Client(server, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) == 8
        for tool in tools:
            assert tool.annotations.read_only_hint and tool.description
            arguments = {k: v for k, v in VALUES.items() if k in tool.input_schema["properties"]}
            reply = await client.call_tool(tool.name, arguments)
            text = reply.content[0].text
            assert not reply.is_error and text and not text.startswith("{"), (tool.name, reply)
        # JSON takes several bytes for each of these.
        report = 'tax "\x01"\n' * 8000
        reply = await client.call_tool("explore", {"text": report})
        assert "1\tdef tax(amount):" in reply.content[0].text, reply
    print("compact", name, "ok")


binary, url = sys.argv[1:]
for mode in ["legacy", "auto"]:
    asyncio.run(use("stdio", StdioServerParameters(command=binary, args=["mcp"]), mode))
    asyncio.run(use("http", f"{url}/mcp", mode))
    compact = StdioServerParameters(command=binary, args=["mcp", "--compact"])
    asyncio.run(use_compact("stdio", compact, mode))
    asyncio.run(use_compact("http", f"{url}/mcp/compact", mode))
validate(json.load(urllib.request.urlopen(f"{url}/openapi.json")))
print("openapi ok")
