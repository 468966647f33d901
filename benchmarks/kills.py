"""Kills `newsroom brief` with SIGKILL at random moments, runs it again, and looks for harm.

    python benchmarks/kills.py --data DIR [--kills 50]

Each kill hits a new briefing, and all share one archive. Half of the moments are spread over the whole
run, and half over the time from its first checkpoint on, where it writes and delivers. Afterwards the
briefing must have exactly one edition, the one that an undisturbed run gives, in its file and its
feed. The last line printed is JSON.
"""

import json
import random
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from briefing_lab import BRIEF, lab_web, options, scratch_home

from newsroom.archive.store import Archive
from newsroom.settings import Settings

SPARE_BRIEFINGS = 4


def start(name: str, *, until_checkpoint: bool) -> subprocess.Popen[bytes]:
    checkpoints = Settings().data_dir / "checkpoints"
    before = set(checkpoints.glob("*.db"))
    process = subprocess.Popen([*BRIEF, name])
    while until_checkpoint and process.poll() is None and set(checkpoints.glob("*.db")) <= before:
        time.sleep(0.005)
    return process


def seconds_taken(name: str, *, until_checkpoint: bool) -> float:
    process = start(name, until_checkpoint=until_checkpoint)
    began = time.monotonic()
    process.wait()
    return time.monotonic() - began


def delivered(folder: Path, name: str) -> list[list[str]]:
    editions = [json.loads(path.read_text(encoding="utf-8")) for path in folder.glob(f"{name}/*.json")]
    return [[story["headline"] for story in edition["stories"]] for edition in editions]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--topic", default="coronavirus")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance = random.Random(given.seed)
    names = [f"b{n}" for n in range(SPARE_BRIEFINGS * given.kills + 3)]
    keys = {"topic": given.topic, "output": "{name}/{date}-{time}.json"}
    briefings: dict[str, dict[str, object]] = {name: keys | {"atom": f"{name}/feed.xml"} for name in names}
    tally: Counter[str] = Counter(
        dict.fromkeys(["kills", "lost", "doubled", "different", "failed", "damaged"], 0)
    )
    with scratch_home(given.port, briefings) as folder, lab_web(given, "--pace", "instant"):
        seconds_taken(names[0], until_checkpoint=False)
        spans = [seconds_taken(names[1 + late], until_checkpoint=bool(late)) for late in (0, 1)]
        expected = delivered(folder, names[1])
        for name in names[3:]:
            if tally["kills"] == given.kills:
                break
            late = tally["kills"] % 2
            process = start(name, until_checkpoint=bool(late))
            time.sleep(chance.uniform(0, spans[late]))
            process.kill()
            if process.wait() != -signal.SIGKILL:
                # It had finished: the machine is quicker now than when the spans were measured.
                spans[late] *= 0.8
                continue
            archive = Archive(Settings().data_dir)
            with archive.database.reading() as db:
                tally.update(kills=1, damaged=db.execute("PRAGMA integrity_check").fetchone() != ("ok",))
            running = any(run.briefing == name for run in archive.unfinished())
            stage = "after_saving" if archive.history(briefing=name) else "running" if running else "starting"
            tally.update({f"killed_{stage}": 1}, failed=subprocess.run([*BRIEF, name]).returncode != 0)
            editions = delivered(folder, name)
            feed = folder / name / "feed.xml"
            entries = ElementTree.parse(feed).findall("{*}entry") if feed.exists() else []
            counts = [len(editions), len(entries), len(archive.history(briefing=name))]
            tally.update(lost=min(counts) < 1, doubled=max(counts) > 1, different=editions != expected)
    print(json.dumps(tally))


if __name__ == "__main__":
    main()
