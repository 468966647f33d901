import re
from pathlib import Path

import pytest

from tests.agents.chat.conftest import text_of
from tests.model_server import Calls

EXAMPLE = Path(__file__).parents[3] / "examples/desks"
OPTIONS = ["--config", EXAMPLE / "config.toml", "--search", "none"]


def test_the_example_runs_as_its_readme_says(news, model, chat):
    messages = re.findall(r"^\| (.*\?) \|", (EXAMPLE / "README.md").read_text(), re.MULTILINE)
    result, turns = chat(*messages, options=OPTIONS)
    assert [turn["route"] for turn in turns] == [
        ["correspondent", "travel desk"],
        ["travel desk"],
        ["travel desk", "hotel desk"],
        ["hotel desk", "travel desk"],
    ]
    for turn, fact in zip(turns, ["95 minutes", "£34", "Cormorant", "17:45"], strict=True):
        assert fact in text_of(turn["answer"])
    assert (result.code, news.requests) == (0, [])


def test_a_desk_has_its_own_prompt_tools_and_model(port, model, chat):
    Path("desks.toml").write_text(
        '\ufeff[desk."Sea Freight"]\r\nDescription = "Ships."\r\nprompt = "Mind the $tide."\r\n'
        'tools = " Search "\r\nmodel = "compatible:other"\r\n'
    )
    model.script("chat_answer", Calls(("transfer_to_sea_freight", {})))
    _, (turn,) = chat("How many dockers walked out?", options=["--config", "desks.toml"])
    asked = model.asked("chat_answer")[1]
    assert (turn["desk"], turn["answer"]["writer"]) == ("Sea Freight", "compatible:other")
    assert asked.body["model"] == "other"
    assert "Mind the $tide." in asked.prompt
    assert asked.tools == [
        "search",
        "transfer_to_correspondent",
        "transfer_to_editor",
        "transfer_to_ads_writer",
    ]


def test_a_desk_with_no_answer_gives_the_reader_back(port, model, chat):
    model.script("chat_answer", Calls(("transfer_to_hotel", {})))
    _, (turn,) = chat("How many dockers walked out at Eastmere?", options=OPTIONS[:2])
    assert turn["route"] == ["correspondent", "hotel desk", "correspondent"]
    assert "300" in text_of(turn["answer"])


def test_a_thread_outlives_its_desk(port, model, chat):
    chat("Which hotel takes dogs?", options=[*OPTIONS, "--thread", "trip"])
    _, (turn,) = chat("hello", options=["--thread", "trip"])
    assert turn["desk"] == "correspondent"


@pytest.mark.parametrize(
    ("table", "named"),
    [
        ('[desk.a]\nprompt = "x"', "description"),
        ('[desk.a]\ndescription = "x"\ntool = "search"', "Did you mean tools"),
        ('[desk.a]\ndescription = "x"\ntools = ["serch"]', "Did you mean search"),
        ('[desk.a]\ndescription = "x"\nmodel = "builtin"', "needs a model"),
        ('[desk.a]\ndescription = "x"\nmodel = "nobody:x"', "nobody"),
        ('[desk.Editor]\ndescription = "x"', "already a desk"),
    ],
)
def test_a_mistake_in_a_desk_is_named_before_any_call(port, model, chat, table, named):
    Path("desks.toml").write_text(table)
    result, _ = chat("Who won?", options=["--config", "desks.toml"])
    assert (result.code, model.requests) == (2, [])
    assert named in result.err


@pytest.mark.parametrize("name", ["message", "edition", "旅行", "__end__"])
def test_any_name_makes_a_desk(port, model, chat, name):
    Path("desks.toml").write_text(f'[desk."{name}"]\ndescription = "Ships."')
    model.script("chat_answer", lambda request: Calls((request.tools[-1], {})))
    _, (turn,) = chat("How many dockers walked out?", options=["--config", "desks.toml"])
    assert turn["desk"] == name
