"""What the benchmarks of briefings share: the lab's web, and a scratch home that points at it."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

BRIEF = [sys.executable, "-m", "newsroom", "brief"]


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds news/")
    parser.add_argument("--port", type=int, default=8840)
    parser.add_argument("--web", help="the command that starts the lab's web, if not lab/web.py")
    return parser


@contextmanager
def lab_web(given: argparse.Namespace, *arguments: str) -> Iterator[None]:
    script = str(Path(__file__).with_name("lab") / "web.py")
    start = shlex.split(given.web) if given.web else ["uv", "run", "--script", script, "--data", given.data]
    with subprocess.Popen([*start, "--port", str(given.port), *arguments], stdout=subprocess.PIPE) as server:
        try:
            if not (server.stdout and server.stdout.readline().startswith(b"ready")):
                sys.exit("The lab's web did not start.")
            yield
        finally:
            server.terminate()


def hits(port: int) -> list[str]:
    """The requests since this was last called."""
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/hits") as reply:
        return list(json.load(reply))


@contextmanager
def scratch_home(port: int, briefings: dict[str, dict[str, object]]) -> Iterator[Path]:
    """Sets this process's environment. The result is the folder of the config file."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            {f"XDG_{name}_HOME": f"{home}/{name.lower()}" for name in ("CONFIG", "DATA", "CACHE")}
        )
        os.environ.update(NEWSROOM_MODEL="builtin", NEWSROOM_SEARCH="searxng", NEWSROOM_ALLOW_PRIVATE="true")
        os.environ.update(NEWSROOM_SEARXNG_URL=f"http://127.0.0.1:{port}")
        folder = Path(home) / "config/newsroom"
        folder.mkdir(parents=True)
        lines = []
        for name, keys in briefings.items():
            lines += [f"[briefing.{json.dumps(name)}]", *(f"{key} = {json.dumps(keys[key])}" for key in keys)]
        (folder / "config.toml").write_text("\n".join(lines), encoding="utf-8")
        yield folder
