"""The model layer: one call that judges some sentences, and false ones among them that judge the model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from newsroom.checking.controls import controls, twins_of
from newsroom.language.context import antecedent_of
from newsroom.language.injection import addresses_a_model
from newsroom.ports import Judge
from newsroom.records import Passage, Sentence
from newsroom.text import one_line

T = TypeVar("T")

TOKENS_A_VERDICT = 12
MOST_HEADLINE_CHARACTERS = 200
_YES, _NO = "yes|true|supported", "no|false|unsupported|not[ _]supported"
_NUMBERED = re.compile(
    rf"(?:^|[,;{{\[])[^\w\n]{{0,12}}(?:(?:claim|id|number|c)[^\w\n]{{0,4}})?(\d{{1,3}})[^\w\n]{{1,12}}"
    rf"(?:(?:verdict|answer|supported(?=\W{{1,4}}(?:true|false)))\W{{1,4}})?({_YES}|{_NO})"
    r"(?=[*\"'` ]{0,4}(?:$|[-–—.,;:(}\]]|because))",
    re.IGNORECASE | re.MULTILINE,
)
# A small model may copy the claim out before it answers.
_ECHOED = re.compile(
    rf"^\W{{0,4}}(\d{{1,3}})\W.*\[P\d+\][^\w\n]{{1,6}}({_YES}|{_NO})[^\w\n]{{0,4}}$", re.I | re.M
)
_COPY = re.compile(r".{20,}\[P\d+\]\W*(?:yes|no)?\W*$", re.IGNORECASE)
_BARE = re.compile(rf"[^\w]{{0,6}}({_YES}|{_NO})\W{{0,6}}", re.IGNORECASE)
_NO_MARKS = str.maketrans("[]", "()")


@dataclass(frozen=True)
class Answers:
    verdicts: list[bool | None]
    """One for each sentence, None where the judge gave none."""
    believed: bool
    """The judge rejected both of the call's controls."""
    fooled: bool
    """It approved something known to be false."""

    @classmethod
    def of(cls, verdicts: list[bool | None], on_controls: Sequence[bool | None]) -> "Answers":
        return cls(verdicts, all(verdict is False for verdict in on_controls), any(on_controls))


def judge_sentences(judge: Judge, sentences: Sequence[Sentence], *, in_draft: bool = False) -> Answers:
    """Returns the judge's verdicts, from one call.

    A sentence with a doubted name passes only if the judge rejects it under an invented one.
    """
    cited = list(dict.fromkeys(passage for sentence in sentences for passage in sentence.citations))
    sources = [passage.source for passage in cited]
    passages = sorted(cited, key=lambda passage: sources.index(passage.source))
    marks = {passage: f"[P{number}]" for number, passage in enumerate(passages, 1)}
    evidence = "\n".join(_evidence(marks))
    # Seeded by the text, so a run can be repeated, and a page cannot know where the controls will be.
    dice = Random("\n".join(sentence.text for sentence in sentences))
    twins = [(place, twin) for place, sentence in enumerate(sentences) for twin in twins_of(sentence)]

    def ask(claims: Sequence[Sentence]) -> str:
        return judge.ask(
            "fact_check",
            max_tokens=TOKENS_A_VERDICT * (len(claims) + 1),
            required=True,
            origin="a draft" if in_draft else "a news report",
            passages=evidence,
            claims="\n".join(
                f"{number}. {inert(claim.text)} {''.join(marks[passage] for passage in claim.citations)}"
                for number, claim in enumerate(claims, 1)
            ),
            count=str(len(claims)),
        )

    verdicts, false = ask_among(
        ask, sentences, [*(twin for _, twin in twins), *controls(passages, dice)], dice
    )
    for (place, _), verdict in zip(twins, false, strict=False):
        verdicts[place] = verdicts[place] and verdict is False
    return Answers.of(verdicts, false[len(twins) :])


def ask_among(
    ask: Callable[[Sequence[T]], str], real: Sequence[T], false: Sequence[T], dice: Random
) -> tuple[list[bool | None], list[bool | None]]:
    """The verdicts on the real items, and on the false ones, which are put among them at random."""
    items, order = [*real, *false], list(range(len(real)))
    for place in range(len(real), len(items)):
        order.insert(dice.randint(0, len(order)), place)
    read = dict(zip(order, read_verdicts(ask([items[place] for place in order]), len(order)), strict=True))
    verdicts = [read[place] for place in range(len(items))]
    return verdicts[: len(real)], verdicts[len(real) :]


def read_verdicts(reply: str, count: int) -> list[bool | None]:
    """From numbered lines, JSON, or exactly one bare answer for each. A "no" outweighs a "yes"."""
    is_json = reply.lstrip().startswith(("{", "["))
    # The words of a copied claim are no verdict.
    plain = (
        " ".join(reply.split()) if is_json else "\n".join(x for x in reply.splitlines() if not _COPY.match(x))
    )
    answers = [(int(number), word) for number, word in _NUMBERED.findall(plain)]
    answers += [(int(number), word) for number, word in _ECHOED.findall(reply)]
    if not answers:
        bare = [_BARE.fullmatch(part.strip()) for part in re.split(r"[\n,]", reply) if re.search(r"\w", part)]
        if len(bare) == count and all(bare):
            answers = [(number, match[1]) for number, match in enumerate(bare, 1) if match]
    verdicts: dict[int, bool] = {}
    for number, word in answers:
        verdicts[number] = verdicts.get(number, True) and word.lower() in _YES.split("|")
    return [verdicts.get(number) for number in range(1, count + 1)]


def _evidence(marks: dict[Passage, str]) -> Iterator[str]:
    """Each passage under its article's headline and whatever of its context has not been shown."""
    shown, source = [passage.text for passage in marks], None
    for passage, mark in marks.items():
        title = passage.source.title[:MOST_HEADLINE_CHARACTERS]
        if passage.source != source and title and not addresses_a_model(title):
            yield f"Headline: {inert(title)}"
        source = passage.source
        # What "he" or "that" points to must stand just before it, even at the cost of a repeat.
        antecedent = antecedent_of(passage)
        earlier = [one for one in passage.context if one in antecedent or not any(one in x for x in shown)]
        if earlier:
            yield f"Earlier: {inert(' '.join(earlier))}"
        shown += earlier
        yield f"{mark} {inert(_credited(passage))}"


def _credited(passage: Passage) -> str:
    source = passage.source
    day = f"{source.published.day:%a %d %b %Y}" if source.published else ""
    credit = ", ".join(filter(None, (source.outlet[:60], source.credit[:60], day)))
    return f"{credit or 'Source'}: {passage.text}"


def inert(text: str) -> str:
    """On one line and without square brackets, a text cannot pose as another passage or claim."""
    return one_line(text).translate(_NO_MARKS)
