"""Ready-to-paste settings for the programs that people connect."""

import json
from dataclasses import dataclass
from typing import Any

NAME = "remembrancer"


@dataclass(frozen=True)
class Setting:
    client: str
    where: str
    text: str


def for_mcp(address: str, secret: str) -> list[Setting]:
    url, bearer = f"{address}/mcp", f"Bearer {secret}"
    headers = {"Authorization": bearer}
    return [
        Setting(
            "Claude Code",
            "Run this in the workspace. Add --scope user to have it in all of them.",
            f'claude mcp add --transport http {NAME} {url} --header "Authorization: {bearer}"',
        ),
        Setting(
            "Codex",
            "Add to ~/.codex/config.toml.",
            f'[mcp_servers.{NAME}]\nurl = "{url}"\nhttp_headers = {{ "Authorization" = "{bearer}" }}',
        ),
        Setting("Cursor", "Add to ~/.cursor/mcp.json.", _json("mcpServers", url=url, headers=headers)),
        Setting(
            "VS Code",
            "Run “MCP: Open User Configuration”, and add this.",
            _json("servers", type="http", url=url, headers=headers),
        ),
        Setting("Gemini CLI", "Add to ~/.gemini/settings.json.", _json("mcpServers", httpUrl=url, headers=headers)),
        Setting("Another client", "Choose the Streamable HTTP transport.", f"URL: {url}\nAuthorization: {bearer}"),
    ]


def for_gateway(address: str, secret: str) -> list[Setting]:
    url = f"{address}/v1"
    return [
        Setting("A chat app", "Add an OpenAI-compatible connection.", f"Base URL: {url}\nAPI key: {secret}"),
        Setting(
            "OpenAI's libraries",
            "Set these in the program's environment.",
            f"export OPENAI_BASE_URL={url}\nexport OPENAI_API_KEY={secret}",
        ),
    ]


def _json(section: str, **server: Any) -> str:
    return json.dumps({section: {NAME: server}}, indent=2)
