"""Says how to add an extra or update a library, in the one command that suits how newsroom was installed."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from newsroom.errors import UsageError


class _Installation(NamedTuple):
    command: list[str]
    """The words that install something into it."""
    origin: str
    """The path or address that newsroom came from."""
    editable: bool


_UV_TOOL = ["uv", "tool", "install"]


def missing_extra(extra: str, user: str) -> UsageError:
    """Returns the error for a part of newsroom, named by `user`, whose extra is not installed."""
    return UsageError(f"{user} needs the {extra} extra.", hint=f"Run `{install_command(extra)}`.")


def install_command(extra: str) -> str:
    """Returns the command that adds the extra, and removes none."""
    command, origin, editable = _installation()
    if "sync" in command:
        return _line(*command, "--extra", extra)
    if command == _UV_TOOL:
        # uv makes a tool's environment anew, so the extras that it has are named again.
        ours = tomllib.loads(_receipt().read_text(encoding="utf-8"))["tool"]["requirements"][0]
        extra = ",".join(dict.fromkeys([*ours.get("extras", ()), extra]))
    # Never the bare name, which is someone else's on PyPI.
    target = f"newsroom[{extra}] @ {origin}" if "://" in origin else f"{origin}[{extra}]"
    return _line(*command, *(["--editable"] if editable else []), target)


def update_command(library: str) -> str:
    """Returns the command that installs the library's newest version."""
    command = _installation().command
    if command == _UV_TOOL:
        return "uv tool upgrade newsroom"
    return _line(*command, "--upgrade-package" if "sync" in command else "--upgrade", library)


def _installation() -> _Installation:
    from importlib.metadata import distributions
    from urllib.request import url2pathname

    found = next(iter(distributions(name="newsroom")), None)
    installer = (found and found.read_text("INSTALLER")) or ""
    record = json.loads((found and found.read_text("direct_url.json")) or "{}")
    origin, home = record.get("url", "."), Path(sys.prefix)
    editable = record.get("dir_info", {}).get("editable", False)
    if vcs := record.get("vcs_info"):
        revision = vcs.get("requested_revision")
        origin = f"{vcs['vcs']}+{origin}" + (f"@{revision}" if revision else "")
    elif origin.startswith("file:"):
        origin = url2pathname(urlsplit(origin).path)

    if _receipt().is_file():
        command = _UV_TOOL
    elif (home / "pipx_metadata.json").is_file():
        command = ["pipx", "runpip", home.name, "install"]
    elif installer.strip() != "uv":
        command = [sys.executable, "-m", "pip", "install"]
    elif editable and home == Path(origin, ".venv"):
        command = ["uv", "sync", "--inexact", *([] if home.parent == Path.cwd() else ["--project", origin])]
    else:
        command = ["uv", "pip", "install", "--python", sys.executable]
    return _Installation(command, origin, editable)


def _receipt() -> Path:
    return Path(sys.prefix, "uv-receipt.toml")


def _line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
