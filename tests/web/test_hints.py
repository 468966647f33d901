import ast
import re

import pytest

from newsroom.cli.main import COMMANDS
from newsroom.errors import NoNewsError
from newsroom.events import Event
from newsroom.web import markup
from newsroom.web.controls import FOR_READING, FOR_WRITING
from newsroom.web.hints import advice
from tests.web.serving import ROOT

WHOEVER = "Whoever starts the server chooses its"
OF_THE_TERMINAL = re.compile(rf"(?<!\S)--\w|newsroom ({'|'.join(c.__name__ for c in COMMANDS)})\b")


@pytest.mark.parametrize(
    ("hint", "on_the_page"),
    [
        ("Try other words, or a longer --since.", "Try other words, or a longer Period."),
        ("Lower --stories, or raise --words.", "Lower Stories, or raise Length."),
        ("Try other words, or name a page with --source.", f"Try other words. {WHOEVER} sources."),
        ("Raise --max-tokens.", f"{WHOEVER} max tokens."),
        ("Raise --recursion-limit.", ""),
        ("Use a --flag-of-tomorrow, or wait.", "Wait."),
        ("Try again later. `newsroom resume 2027-ab` goes on from here.", "Try again later."),
        ("List them with newsroom wire, or ask for them.", "Ask for them."),
        ('Try: newsroom write "SpaceX".', 'Try: Write "SpaceX".'),
        ("Run `uv sync --inexact --extra local`.", None),
        ("Nothing is known of “git --force”.", None),
    ],
)
def test_a_hint_keeps_what_a_visitor_can_do(hint, on_the_page):
    assert advice(hint, FOR_WRITING) == (hint if on_the_page is None else on_the_page)


def test_a_follow_up_is_not_sent_to_menus_that_it_ignores():
    assert advice("Try other words, or a longer --since.", FOR_READING) == "Try other words."


def test_warnings_are_reworded_too_and_the_visitors_own_words_are_not():
    warning = Event("warning", "checker", "It failed. Check the network, or use --checker rules.")
    assert "--" not in markup.work_done([warning], FOR_WRITING) + markup.at_work([warning], 1, FOR_WRITING)
    assert "“git --since”" in markup.failure(NoNewsError("Found no news about “git --since”."), FOR_WRITING)


def test_nothing_that_the_engine_can_say_leaves_a_flag_or_a_command_on_the_page():
    said = []
    for path in (ROOT / "newsroom").rglob("*.py"):
        if path.parent.name in ("cli", "briefings", "mcp", "web"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        unsaid = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for whole in (node for node in nodes if isinstance(node, ast.JoinedStr)):
            said.append(
                "".join(part.value if isinstance(part, ast.Constant) else "x" for part in whole.values)
            )
            unsaid.update(whole.values)
        said += [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in unsaid]
    hints = list(filter(OF_THE_TERMINAL.search, said))
    assert len(hints) > 20
    assert [hint for hint in hints if OF_THE_TERMINAL.search(advice(hint, FOR_WRITING))] == []
