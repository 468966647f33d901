"""Scores `check` on whole drafts whose lines are labelled true or false.

python benchmarks/check_drafts.py tuned --checker local

Each line of a file in drafts/ opens with "T|" if it should pass, "F|" if it should fail, or " |".
The drafts, their labels and drafts/sources are model-written.
"""

import argparse
from collections import Counter
from pathlib import Path

import newsroom

DRAFTS = Path(__file__).parent / "drafts"
SOURCES = [str(DRAFTS / "sources"), str(DRAFTS.parents[1] / "examples/articles")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", choices=[one.name for one in DRAFTS.iterdir() if one.name != "sources"])
    parser.add_argument("--checker", choices=["rules", "local", "model"], default="rules")
    args = parser.parse_args()
    total, right = Counter[str](), Counter[str]()
    for file in sorted((DRAFTS / args.folder).iterdir()):
        lines = [line.split("|", 1) for line in file.read_text(encoding="utf-8").splitlines()]
        draft = "\n".join(text for _, text in lines)
        checked = newsroom.check(draft, name=file.name, sources=SOURCES, checker=args.checker)
        failures = {sentence.line: sentence.reason for sentence in checked.unsupported}
        for number, (label, text) in enumerate(lines, 1):
            total[label] += 1
            if (label == "F") == (number in failures):
                right[label] += 1
            else:
                print(f"{file.name}:{number}: {label} {text.strip()} {failures.get(number, '')}")
    print(
        f"Keeps {right['T']} of {total['T']} true lines, and catches {right['F']} of {total['F']} false ones."
    )


if __name__ == "__main__":
    main()
