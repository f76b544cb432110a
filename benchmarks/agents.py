"""A recall over MCP beside the API's: the same notes and queries, and the same plain HTTP client."""

from typing import Any

from benchmarks.timing import report, side_by_side
from benchmarks.turns import person_with
from tests.support.server import LOCAL, Server
from training import material

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": CURRENT, "io.modelcontextprotocol/clientCapabilities": {}}


def run(server: Server) -> None:
    person = person_with(server, 1000)
    person.ok("PATCH", "settings/", {"outside_models": "always"})

    def over_mcp(query: str, version: str, **more: Any) -> None:
        params = {"name": "recall", "arguments": {"query": query}, **more}
        answer = person.ok(
            "POST",
            "/mcp",
            {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
            Accept="application/json, text/event-stream",
            MCP_Protocol_Version=version,
            Mcp_Method="tools/call",
            Mcp_Name="recall",
        )
        if answer["result"]["isError"]:
            raise RuntimeError(answer)

    calls = {
        "API": lambda query: person.ok("POST", "recall/", {"query": query, "model": LOCAL}),
        f"MCP {CURRENT}": lambda query: over_mcp(query, CURRENT, _meta=ENVELOPE),
        f"MCP {PREVIOUS}": lambda query: over_mcp(query, PREVIOUS),
    }
    report("Recall from 1,000 notes", side_by_side(material.messages(400), calls))
