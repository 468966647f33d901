import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

import newsroom
from newsroom.archive.store import Archive
from newsroom.mcp.results import MOST_CHARACTERS
from newsroom.settings import Settings
from tests.mcp.clients import EXAMPLES, in_process

pytestmark = pytest.mark.anyio


async def call(client, tool, **arguments):
    """Returns the structured content, once both forms are seen to fit."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    assert max(len(json.dumps(result.structured_content)), len(result.content[0].text)) <= MOST_CHARACTERS
    return result.structured_content


async def every_part(client, tool, **arguments):
    parts = [await call(client, tool, **arguments)]
    while offset := re.search(r"offset=(\d+)", " ".join(parts[-1]["gaps"])):
        parts.append(await call(client, tool, **arguments, offset=int(offset[1])))
    return parts


def archived(change):
    """Saves the example edition under another id, with `change` made to its stories."""
    archive = Archive(Settings().data_dir)
    edition = archive.edition(newsroom.write("Port Avalon", sources=[EXAMPLES]).id)
    archive.save(long := replace(edition, id="long", stories=tuple(map(change, edition.stories))))
    return long


@pytest.mark.parametrize("line", ["Berth {} opened to ships on Monday.", "{}号泊位周一向船只开放。"])
async def test_a_long_reading_comes_in_parts_that_lose_nothing(cli, line):
    Path("notes").mkdir()
    for name in "ab":
        Path(f"notes/{name}.md").write_text("\n\n".join(map(line.format, range(1_200))), encoding="utf-8")
    async with in_process(sources="notes") as client:
        parts = await every_part(client, "read")
    read = "".join(article["text"] for part in parts for article in part["articles"])
    whole = map(json.loads, cli("read", "notes", "--format", "json").out.splitlines())
    assert len(parts) > 2 and read == "".join(article["text"] for article in whole)


async def test_a_long_edition_comes_in_parts_that_lose_nothing():
    edition = archived(lambda story: replace(story, sentences=story.sentences * 40))
    async with in_process(sources=EXAMPLES) as client:
        parts = await every_part(client, "show", id="long", passages=True)
    told = [
        (sentence["text"], part["sources"][sentence["citations"][0]["source"] - 1]["url"])
        for part in parts
        for story in part["stories"]
        for sentence in story["sentences"]
    ]
    wanted = [(one.text, one.citations[0].source.url) for story in edition.stories for one in story.sentences]
    assert len(parts) > 2 and told == wanted


async def test_what_cannot_be_paged_is_shortened_and_says_so():
    archived(lambda story: replace(story, headline="Long " * 20_000))
    async with in_process(sources=EXAMPLES) as client:
        shown = await call(client, "show", id="long")
    assert shown["stories"][0]["headline"].endswith("…") and "shortened" in shown["gaps"][-1]


async def test_a_check_lists_only_what_needs_mending():
    true = [f"Berth {number} took {number + 500} ships in May." for number in range(1, 250)]
    draft = "\n\n".join([*true, "Berth 7 took 9,000 ships in May."])
    async with in_process(search="none", checker="rules") as client:
        checked = await call(client, "check", draft=draft, texts=["\n\n".join(true)])
    (failed,) = checked["sentences"]
    assert (failed["line"], failed["verdict"], checked["summary"]["supported"]) == (499, "unsupported", 249)
    assert failed["closest"]["passage"] and len(json.dumps(checked)) < len(draft)


async def test_a_check_with_too_many_failures_counts_them_all():
    draft = "\n\n".join(f"The port took {number + 9_000} ships in May." for number in range(400))
    async with in_process(search="none", checker="rules") as client:
        checked = await call(client, "check", draft=draft, texts=["The port took 12 ships in May."])
    shown = len(checked["sentences"])
    assert checked["summary"]["unsupported"] == 400 > shown > 50
    assert checked["gaps"][-1].startswith(f"{400 - shown} more did not fit, from line {2 * shown + 1} on")


async def test_a_long_history_gives_the_newest():
    edition, archive = archived(lambda story: story), Archive(Settings().data_dir)
    for number in range(200):
        archive.save(replace(edition, id=f"copy-{number}"))
    async with in_process(search="none") as client:
        past = await call(client, "history", limit=200)
    assert past["gaps"] == [f"Only the newest {len(past['editions'])} of 200 fit. Narrow the query."]
