"""Writes an edition, in real time, through a stand-in model that has one kind of bad day.

    python benchmarks/bad_days.py --data DIR [DAY ...]

For each day it prints the exit code, the seconds, the stories, the requests and the threads started.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from briefing_lab import lab_web, options, scratch_home

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.model_server import ModelServer, Service, failure
from tests.model_services import Groq, Outage

DAYS = {
    "calm": Service,
    "outage": lambda: Outage(10, time.monotonic, failure(503, "The model is overloaded.")),
    "groq": Groq,
}
COUNTING_THREADS = """
import sys, threading
from newsroom.cli.main import main
start = threading.Thread.start
threading.Thread.start = lambda thread: sys.stderr.write("[thread]") and start(thread)
main()
"""


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("days", nargs="*", default=list(DAYS))
    parser.add_argument("--python", default=sys.executable, help="one that has another version installed")
    given = parser.parse_args()
    with lab_web(given, "--pace", "calm"):
        for day in given.days:
            with scratch_home(given.port, {}) as folder, ModelServer(slips=True) as model:
                model.service, began = DAYS[day](), time.monotonic()
                # A hosted server's context, which a private address would not get.
                environment = os.environ | model.env | {"NEWSROOM_CONTEXT_TOKENS": "32000"}
                order = [
                    "write",
                    "coronavirus",
                    "--model",
                    "compatible:openai/gpt-oss-120b",
                    "--deadline",
                    "10m",
                ]
                command = [given.python, "-c", COUNTING_THREADS, *order, "--format", "json"]
                run = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
                print(run.stderr.replace("[thread]", ""), file=sys.stderr)
                stories = json.loads(run.stdout)["stories"] if run.stdout else []
                figures = {
                    "exit": run.returncode,
                    "seconds": round(time.monotonic() - began),
                    "stories": len(stories),
                    "as_excerpts": sum(story["excerpts"] for story in stories),
                    "requests": len(model.requests),
                    "connections": len(model.connections),
                    "threads": run.stderr.count("[thread]"),
                }
                print(day, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
