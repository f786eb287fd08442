"""The browser clients. `sdk/` speaks the protocol, `common/` is what any game's page shares, and each other
folder is one game's page. They import only in that order. `export/` makes what they take from Python.
"""

from collections.abc import Sequence
from pathlib import Path

_WEB = Path(__file__).parent
_NO_GAME = (
    '<p class="empty">This Tessera world has no game that plays in a browser. '
    "Join it with a game's own client, or with the SDK.</p>"
)
# What npm and the type checker make in a checkout.
_TOOLING = {"node_modules", "types"}


def site_files(game_folders: Sequence[Path]) -> dict[str, Path | bytes]:
    """By URL path. Each folder is served under its own name, and its `root/` at `/`.

    The front page shows each game's `card.html`.
    """
    files: dict[str, Path | bytes] = {}
    for folder in (*reversed(game_folders), _WEB / "sdk", _WEB / "common"):
        for path in folder.rglob("*"):
            first, *rest = path.relative_to(folder).parts
            if path.is_file() and first not in _TOOLING:
                files["/" + "/".join(rest if first == "root" else (folder.name, first, *rest))] = path
    cards = [card.read_text("utf-8") for each in game_folders if (card := each / "card.html").exists()]
    front = (_WEB / "common/root/index.html").read_text("utf-8")
    return files | {"/index.html": front.replace("<!-- cards -->", "".join(cards) or _NO_GAME).encode()}
