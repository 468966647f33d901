"""The model layer: one call that judges some sentences, and false ones among them that judge the model."""

import re
from collections.abc import Sequence
from random import Random

from newsroom.checking.controls import control_sentence, embellished_sentence
from newsroom.ports import Judge
from newsroom.records import Passage, Sentence
from newsroom.text import one_line

TOKENS_A_VERDICT = 12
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


def judge_sentences(judge: Judge, sentences: Sequence[Sentence]) -> list[bool | None] | None:
    """A verdict for each, None where it gave none; or None for all if the judge is not to be believed."""
    passages = list(dict.fromkeys(passage for sentence in sentences for passage in sentence.citations))
    # Seeded by the text, so a run can be repeated, and a page cannot know where the controls will be.
    dice = Random("\n".join(sentence.text for sentence in sentences))
    claims, places = list(sentences), []
    for control in (control_sentence(passages, dice), embellished_sentence(passages, dice)):
        places.append(dice.randint(0, len(claims)))
        claims.insert(places[-1], control)
    marks = {passage: f"[P{number}]" for number, passage in enumerate(passages, 1)}
    reply = judge.ask(
        "fact_check",
        max_tokens=TOKENS_A_VERDICT * (len(claims) + 1),
        passages="\n".join(f"{marks[passage]} {_inert(_credited(passage))}" for passage in passages),
        claims="\n".join(
            f"{number}. {_inert(claim.text)} {''.join(marks[passage] for passage in claim.citations)}"
            for number, claim in enumerate(claims, 1)
        ),
        count=str(len(claims)),
    )
    verdicts = read_verdicts(reply, len(claims))
    return verdicts if all(verdicts.pop(place) is False for place in reversed(places)) else None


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


def _credited(passage: Passage) -> str:
    source = passage.source
    day = f"{source.published.day:%a %d %b %Y}" if source.published else ""
    credit = ", ".join(filter(None, (source.outlet[:60], source.credit[:60], day)))
    return f"{credit or 'Source'}: {passage.text}"


def _inert(text: str) -> str:
    """On one line and without square brackets, a text cannot pose as another passage or claim."""
    return one_line(text).translate(_NO_MARKS)
