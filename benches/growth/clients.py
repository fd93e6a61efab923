"""What a game or an editor sends to a command's standard input, given the play."""

import json
from pathlib import Path


def game(_play: Path) -> str:
    """Ten seconds of reports for `pathema mind`."""
    return "".join(json.dumps({"type": "report", "time": 1000 * s}) + "\n" for s in range(10))


def editor(play: Path) -> str:
    """Has `pathema lsp` open the play, look up a name in it, format it and exit."""
    document, text = {"uri": play.as_uri()}, play.read_text(encoding="utf-8")
    opened = document | {"languageId": "play", "version": 1, "text": text}
    name = {"line": text.rstrip().count("\n"), "character": len("character ")}
    style = {"tabSize": 2, "insertSpaces": True}
    messages = [
        (1, "initialize", {"capabilities": {}}),
        (0, "initialized", {}),
        (0, "textDocument/didOpen", {"textDocument": opened}),
        (2, "textDocument/hover", {"textDocument": document, "position": name}),
        (3, "textDocument/formatting", {"textDocument": document, "options": style}),
        (4, "shutdown", None),
        (0, "exit", None),
    ]
    bodies = (
        json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": n} if n else {})
        )
        for n, method, params in messages
    )
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
