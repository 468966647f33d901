"""Presses Ctrl-C while stories are being streamed, and counts how the process ends.

    python benchmarks/interrupts.py --data DIR [--tries 100] [--newsroom PROGRAM]

Each run must end with the exit code 130 and no traceback. The last line printed is JSON.
"""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from briefing_lab import lab_web, options, scratch_home

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.model_server import USUAL, ModelServer


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--tries", type=int, default=100)
    parser.add_argument("--newsroom", default=str(Path(sys.executable).with_name("newsroom")))
    given = parser.parse_args()
    chance, writing, endings = random.Random(1), threading.Event(), Counter[str]()
    with scratch_home(given.port, {}), lab_web(given, "--pace", "instant"), ModelServer() as model:
        model.service.pace = 0.002
        model.always("editor", lambda _: writing.set() or USUAL)
        environment = os.environ | model.env | {"NEWSROOM_CONTEXT_TOKENS": "100000"}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for _ in range(given.tries):
            writing.clear()
            command = [given.newsroom, "write", "coronavirus", "--quiet"]
            with subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            ) as run:
                writing.wait(120)
                time.sleep(chance.uniform(0, 0.5))
                run.send_signal(signal.SIGINT)
                said = run.communicate()[1].decode()
            endings[f"{run.returncode}{' with a traceback' if 'Traceback' in said else ''}"] += 1
            if run.returncode != 130 or "Traceback" in said:
                print(said, file=sys.stderr)
    print(json.dumps(endings))


if __name__ == "__main__":
    main()
