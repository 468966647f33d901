"""`check` passes no draft whose claims it has not read."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsroom
from newsroom.checking import entailment
from newsroom.checking.claims import read_draft

TRUE = "The council approved the new bridge on Monday."
SOURCE = f"{TRUE}\nThe plant, where 300 people work, will stay open.\nIn 2026 the staff numbered 120."


@pytest.fixture
def check(cli):
    def run(draft, *options, name="draft.md"):
        Path("source.txt").write_text(f"Bridge vote\n\n{SOURCE}")
        Path(name).write_bytes(draft if isinstance(draft, bytes) else draft.encode())
        return cli("check", name, "--source", "source.txt", "--format", "json", *options)

    return run


class Disagrees:
    def log_odds(self, premise, claim):
        return -9.0 if "rejected" in claim else 9.0


def test_a_reworded_sentence_that_no_judge_read_does_not_pass(check, monkeypatch):
    monkeypatch.setattr(entailment, "find_spec", lambda name: None)
    result = check(TRUE.replace("approved", "rejected"))
    assert (result.code, result.json["passed"], result.json["trusted"]) == (4, False, False)
    assert "--checker local" in result.err.splitlines()[-1]
    assert not newsroom.check(TRUE.replace("approved", "rejected"), texts=SOURCE).passed
    assert check(TRUE).code == check(TRUE.replace("approved", "rejected"), "--checker", "rules").code == 0


def test_the_local_model_judges_by_default_but_only_in_english(check, monkeypatch):
    monkeypatch.setattr(entailment, "_is_installed", lambda: True)
    monkeypatch.setattr(entailment.LocalModel, "load", lambda self: Disagrees())
    result = check(TRUE.replace("approved", "rejected"))
    assert (result.code, result.json["layers"]) == (4, ["rules", "local"])
    assert check(TRUE.replace("approved", "backed")).code == 0
    french = "Le conseil municipal a {} le nouveau pont qui doit relier les deux rives."
    assert not newsroom.check(french.format("refusé"), texts=french.format("approuvé")).passed


def test_a_judge_that_approves_everything_passes_nothing(check, model):
    model.always("fact_check", "\n".join(f"{number} yes" for number in range(1, 9)))
    assert check(TRUE.replace("approved", "rejected")).code == 4


@pytest.mark.parametrize(
    "false",
    [
        "The plant, where [999](https://example.org/a) people work, will stay open.",
        "The staff numbered [999](https://example.org/a).",
        "The plant, where [999] people work, will stay open.",
        "The plant, where [999][a] people work, will stay open.\n\n[a]: https://example.org/a",
        "~~~~~~~~~~\nThe staff numbered 999.\n~~~~~~~~~~",
        "```\nThe staff numbered 999.\n```",
        "    The staff numbered 999.",
        "| Year | Staff |\n|---|---|\n| 2026 | 999 |",
        "| Year |\n|---|\n| 2026 | 999 |",
        "| 2026 | 999 |",
        "[Update]: the staff numbered 999.",
        "[Update]: 999",
        "[^a]: The staff numbered 999.",
        "*The staff numbered 999*",
        "## Gaps\n\n- The staff numbered 999.",
        "## How this was made\n\nThe staff numbered 999.",
        "## Sources\n\n- The staff numbered 999.",
        "<div>\nThe staff numbered <b>999</b>.\n</div>",
        "The staff numbered ~~120~~ 999.",
        "## 999 fired",
    ],
)
def test_a_claim_is_checked_wherever_it_stands(check, false):
    result = check(f"{TRUE}\n\n{false}\n", "--checker", "rules")
    failed = [
        sentence["text"] for sentence in result.json["sentences"] if sentence["verdict"] == "unsupported"
    ]
    assert result.code == 4
    assert len(failed) == 1 and "999" in failed[0]


@pytest.mark.parametrize("fence", ["~~~~~~~~~~", "```", "```python"])
def test_what_follows_an_open_fence_is_checked_and_the_draft_fails(check, fence):
    result = check(f"{TRUE}\n\n{fence}\n\n{TRUE}\n")
    assert (result.code, result.json["passed"]) == (4, False)
    assert "line 3 is never closed" in result.err
    assert "999" in check(f"{TRUE}\n{fence}\nThe staff numbered 999.").json["sentences"][-1]["text"]


def test_a_text_file_has_no_fences(check):
    assert check(f"{TRUE}\n\n~~~~~~~~~~\n\n{TRUE}", name="draft.txt").code == 0
    assert (
        check(f"{TRUE}\n\n~~~~~~~~~~\n\nThe staff numbered 999.", "--checker", "rules", name="draft.txt").code
        == 4
    )


def test_what_is_left_out_is_reported_with_its_line(check, cli):
    result = check(
        f"## Background\n\n{TRUE}\n\n```python\nx = 1\n```\n\n<!-- a\n\nb -->\n\n![A crane](c.png)\n"
    )
    left_out = [(part["line"], part["why"]) for part in result.json["left_out"]]
    assert (result.code, left_out) == (0, [(1, "a label"), (5, "code"), (9, "a comment"), (13, "an image")])
    assert "Line 9: a comment" in cli("check", "draft.md", "--source", "source.txt").out


def test_a_short_heading_can_be_a_claim(check):
    assert check(f"## Bridge rejected\n\n{TRUE}").code == 4


@pytest.mark.parametrize("style", ["wire", "bulletin", "newsletter"])
def test_an_edition_of_excerpts_passes_with_no_judge(cli, style):
    articles = Path(__file__).parents[2] / "examples/articles"
    cli("write", "Port Avalon", "--source", articles, "--style", style, "-o", "edition.md")
    assert cli("check", "edition.md", "--source", articles).code == 0
    edition = Path("edition.md").read_text()
    Path("edition.md").write_text(edition.replace("Meridian Wire**", "Daily Invention**"))
    assert cli("check", "edition.md", "--source", articles).code == 4


def test_a_draft_may_be_in_a_legacy_encoding(check):
    draft = "La grève à Sète a duré trois jours, a déclaré le préfet de l'Hérault après la réunion."
    assert check(draft.encode("cp1252")).json["sentences"][0]["text"] == draft


WRAPPERS = [
    "{}",
    "*{}*",
    "> {}",
    "- {}",
    "# {}",
    "| {} |",
    "[Note]: {}",
    "```\n{}\n```",
    "~~~\n{}",
    "<!-- {} -->",
    "<p>{}</p>",
    "~~{}~~",
    "## Gaps\n{}",
    "Sources\n\n{}",
]


@given(st.lists(st.sampled_from(WRAPPERS), min_size=1, max_size=6), st.booleans())
def test_every_figure_is_checked_or_reported(wrappers, plain):
    text = "\n\n".join(wrapper.format(f"About {700 + n} dockers left.") for n, wrapper in enumerate(wrappers))
    draft = read_draft(text, plain=plain)
    accounted = " ".join(part.text for part in (*draft.claims, *draft.left_out))
    assert all(str(700 + n) in accounted for n in range(len(wrappers)))
