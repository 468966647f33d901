"""Switches off each rule of the ranking and line-up in turn, and scores `builtin` as choice.py does.

    uv run --with aiohttp python benchmarks/ablation.py --data DIR [--searches FILE]

The pages read and the weights stay as they are, so a rule that the weights have learned to lean on looks
more useful than it is.
"""

import io
from contextlib import nullcontext, redirect_stdout
from datetime import timedelta
from unittest.mock import patch

import choice

from newsroom.research import lineup
from newsroom.stories import grouping, ranking, standing


def never(*_: object) -> bool:
    return False


RULES = {
    "nothing": nullcontext(),
    "a next step is two hours later": patch.object(ranking, "SAME_TIME", timedelta()),
    "the subject in the headline": patch.object(ranking, "NOT_IN_HEADLINE", 1),
    "one outlet leads less often": patch.object(ranking, "SAME_OUTLET_DISCOUNT", 1),
    "much analysis makes news": patch.object(ranking, "WIDELY_DISCUSSED", 1_000),
    "a plain headline leads": patch.object(ranking, "plainness", lambda _: 1),
    "a likely repeat sinks": patch.object(ranking.Ranking, "_repeat", never),
    "earlier steps join a story": patch.object(ranking.Ranking, "_as_next_step", never),
    "freshness": patch.object(standing, "LEAST_FRESHNESS", 1),
    "a side effect is no step": patch.object(standing, "CONTINUES", (-1, 0)),
    "comment joins less readily": patch.object(grouping, "SAME_COMMENT", grouping.SAME_EVENT),
    "differing names keep apart": patch.object(grouping, "DIFFERING_SHARE", 2),
    "a mere mention sinks": patch.object(ranking, "ABOUT", 0),
    "a day foretold is past": patch.object(lineup, "_looks_ahead_to_the_past", never),
    "no padding": patch.object(lineup, "MOST_DOUBT", 1),
    "no two like openings": patch.object(lineup, "_says_the_same", never),
}


def main() -> None:
    given = choice.options(__doc__).parse_args()
    topics = choice.read_topics(given.data, given.searches)
    pages = {id(search): search.read() for topic in topics for search in (topic.week, *topic.days)}
    with patch.object(choice.Search, "read", lambda search: pages[id(search)]):
        for name, switch in RULES.items():
            tallies: choice.Tallies = {}
            with switch, redirect_stdout(io.StringIO()):
                choice.score(given.data, topics, list(choice.TASKS), tallies)
            print(f"Without {name}:", flush=True)
            choice.report(tallies)


if __name__ == "__main__":
    main()
