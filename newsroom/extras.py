"""Says how to add an extra, in the one command that suits how newsroom was installed and removes nothing."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

from newsroom.errors import UsageError


def missing_extra(extra: str, user: str) -> UsageError:
    """Returns the error for a part of newsroom, named by `user`, whose extra is not installed."""
    return UsageError(f"{user} needs the {extra} extra.", hint=f"Run `{install_command(extra)}`.")


def install_command(extra: str) -> str:
    """Returns the command that adds the extra to this installation."""
    words = _command(extra)
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _command(extra: str) -> list[str]:
    installer, origin, editable = _installation()
    home = Path(sys.prefix)

    def target(*extras: str) -> list[str]:
        names = ",".join(dict.fromkeys(extras))
        # Never the bare name, which is someone else's on PyPI.
        requirement = f"newsroom[{names}] @ {origin}" if "://" in origin else f"{origin}[{names}]"
        return ["--editable", requirement] if editable else [requirement]

    if (receipt := home / "uv-receipt.toml").is_file():
        # uv makes a tool's environment anew, so the extras that it has are named again.
        ours = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]["requirements"][0]
        return ["uv", "tool", "install", *target(*ours.get("extras", ()), extra)]
    if (home / "pipx_metadata.json").is_file():
        return ["pipx", "runpip", home.name, "install", *target(extra)]
    if installer != "uv":
        return [sys.executable, "-m", "pip", "install", *target(extra)]
    if editable and home == Path(origin, ".venv"):
        project = [] if home.parent == Path.cwd() else ["--project", origin]
        return ["uv", "sync", "--inexact", "--extra", extra, *project]
    return ["uv", "pip", "install", "--python", sys.executable, *target(extra)]


def _installation() -> tuple[str, str, bool]:
    """Returns what installed newsroom, the path or address it came from, and whether it is editable."""
    from importlib.metadata import distributions
    from urllib.request import url2pathname

    found = next(iter(distributions(name="newsroom")), None)
    installer = (found and found.read_text("INSTALLER")) or ""
    record = json.loads((found and found.read_text("direct_url.json")) or "{}")
    origin = record.get("url", ".")
    if vcs := record.get("vcs_info"):
        revision = vcs.get("requested_revision")
        origin = f"{vcs['vcs']}+{origin}" + (f"@{revision}" if revision else "")
    elif origin.startswith("file:"):
        origin = url2pathname(urlsplit(origin).path)
    return installer.strip(), origin, record.get("dir_info", {}).get("editable", False)
