"""Takes a writer's opinions and asides out of a sentence, and leaves what it says or takes for granted.

Only words that are known to say nothing of the world are taken out, so any other word is checked.
"""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from newsroom.checking.mastheads import CONTACT, is_a_name, names_a_publication
from newsroom.language.boilerplate import is_attributed
from newsroom.language.lexicon import FIRST_PERSON
from newsroom.language.sentences import quotations
from newsroom.language.wordlists import spellings
from newsroom.language.words import terms

_KINDS = spellings("opinions")
LONGEST_PHRASE = 5
# In a longer sentence an adjective is seldom the point, and the judge reads the writer's own wording best.
SHORT_SENTENCE = 16
_JUDGING = {"judgement", "adjective"}
_GRAMMAR = {"small", "article", "preposition", "degree", "verb", "modal", "negation"}
_ALWAYS_IDLE = _GRAMMAR | _JUDGING | {"urging", "thing", "talk", "frame", "guess"}
_ADDRESSING = {"aside", "speaker", "question"}
_WORD = re.compile(rf"({CONTACT}|(?i:issue|edition|episode) (?:#|[Nn]o\. ?)?\d+)|\w+(?:['’.-]\w+)*")
# After these, a word such as "disaster" names an event, and is no judgement on one.
_BEFORE_A_FACT = re.compile(
    r"(?:\b(?:the|his|her|their|its|ha[sd] an?|there \w+ an?)|(?<!\bit)(?<!that)['’]s) $", re.IGNORECASE
)
_CLAUSE_END = re.compile(r"([,;:] |\s*[—|()]\s*| [-–] | (?:and|but|so) (?=(?:I|we|you|it|that)\b))")


class _Phrase(NamedTuple):
    text: str
    """A word or a listed phrase, with the marks and spaces around it."""
    kind: str
    """A row of the list `opinions`, "name", or "" for a word that may say something."""


def statement_in(sentence: str, *, heading: bool = False) -> str:
    """Returns what the sentence says of the world, which is "" for a greeting or a bare opinion.

    "The mayor's resignation is a shame" gives "The mayor's resignation." A plain claim comes back as it is.
    """
    asks = heading or sentence.rstrip('!)" ').endswith("?")
    parts = _CLAUSE_END.split(sentence)
    clauses = [list(_words(part, asks=asks)) for part in parts[::2]]
    if sum(map(len, clauses)) > SHORT_SENTENCE:
        clauses = [[w._replace(kind="judgement") if w.kind == "adjective" else w for w in c] for c in clauses]
    kinds = {word.kind for clause in clauses for word in clause}
    # "I expect it will" tells of no deed, just as "it should" does not.
    if "guess" in kinds and "modal" in kinds:
        kinds.add("urging")
    unframed = list(map(_without_frame, clauses))
    idle = [_is_idle(clause, kinds) for clause in unframed]
    if any(idle) and all(
        done or _is_slight(clause, kinds) for done, clause in zip(idle, unframed, strict=True)
    ):
        return ""
    # Someone else's opinion is a fact about them.
    is_reported = bool(quotations(sentence)) or is_attributed(sentence) or "view" in kinds
    kept = (
        unframed
        if is_reported
        else [[] if done else _stated(c, kinds) for done, c in zip(idle, unframed, strict=True)]
    )
    if kept == clauses:
        return sentence
    stated = [
        f"{''.join(word.text for word in clause).strip()}{end}"
        for clause, end in zip(kept, [*parts[1::2], ""], strict=True)
        if clause
    ]
    text = re.sub(r"(?:[\s,;:—–|(.!?…-]| and | but | so )+$", "", "".join(stated))
    # A capital would make any other first word look like a name.
    text = text if terms(text.partition(" ")[0]) else text[:1].upper() + text[1:]
    return f"{text}." if text and not text.endswith(("”", '"')) else text


def is_vague(word: str) -> bool:
    """Says whether a noun, such as "decision", may stand for anything that the sources tell."""
    return _KINDS.get(word) == "thing"


def _words(clause: str, *, asks: bool) -> Iterator[_Phrase]:
    found = list(_WORD.finditer(clause))
    keys = [match[0].lower().replace("’", "'") for match in found]
    edges = [0, *(match.start() for match in found[1:]), len(clause)]
    # Capitals show no name in a line that has nothing else.
    shows_names = len(found) <= 3 or any(match[0].islower() for match in found) or names_a_publication(clause)
    place = 0
    while place < len(found):
        sizes = range(min(LONGEST_PHRASE, len(found) - place), 0, -1)
        size = next((n for n in sizes if " ".join(keys[place : place + n]) in _KINDS), 1)
        written, kind = found[place][0], _KINDS.get(" ".join(keys[place : place + size]), "")
        if kind == "judgement" and _BEFORE_A_FACT.search(
            clause, max(0, edges[place] - 20), found[place].start()
        ):
            kind = "" if _KINDS.get("".join(keys[place + 1 : place + 2])) != "thing" else kind
        elif not kind and keys[max(0, place - 2) : place] in (["is", "too"], ["are", "too"], ["far", "too"]):
            kind = "judgement"
        elif not kind and _KINDS.get(keys[place].removesuffix("'s")) == "talk":
            kind = "talk"
        elif size == 1 and written.replace("’", "'") in FIRST_PERSON:
            kind = "speaker"
        elif found[place][1]:
            kind = "talk"
        elif asks and place == 0 and kind in ("verb", "modal", "negation"):
            yield _Phrase("", "question")
        elif kind == "question" and not asks:
            kind = "small"
        elif not kind and shows_names and is_a_name(written):
            kind = "name"
        yield _Phrase(clause[edges[place] : edges[place + size]], kind)
        place += size


def _without_frame(clause: list[_Phrase]) -> list[_Phrase]:
    """Returns the clause without a "Sadly" or "I think that" before it, or a "thank goodness" after."""
    clause = clause[:-1] if clause[1:] and clause[-1].kind == "frame" else clause
    opening = list(takewhile(lambda word: word.kind in ("small", "frame", "guess"), clause))
    last = max((n for n, word in enumerate(opening) if word.kind != "small"), default=None)
    if last is None:
        return clause
    rest = clause[last + 1 :]
    return rest[1:] if rest[1:] and rest[0].text == "that " and rest[1].kind != "verb" else rest


def _opens_with(clause: Sequence[_Phrase]) -> str:
    """Returns the kind of the clause's first word, passing over an "And" or a "Just"."""
    return next((word.kind for word in clause if word.kind not in ("small", "degree")), "")


def _idle_kinds(clause: Sequence[_Phrase], in_sentence: Set[str]) -> set[str]:
    """Returns the kinds of word that say nothing in this clause."""
    kinds = {word.kind for word in clause}
    idle = _ALWAYS_IDLE | _ADDRESSING
    # What should or may be done has not been done.
    if "urging" in kinds or ("modal" in kinds and not in_sentence.isdisjoint({"question", "urging"})):
        idle.add("deed")
    if not kinds.isdisjoint({"urging", *_ADDRESSING}):
        idle.add("feeling")
    return idle | {"name"} if "aside" in kinds else idle


def _is_idle(clause: Sequence[_Phrase], in_sentence: Set[str]) -> bool:
    """Says whether the clause is wholly a remark, such as "thanks for reading" or "that is a shame"."""
    kinds = {word.kind for word in clause}
    if not kinds <= _idle_kinds(clause, in_sentence) or _opens_with(clause) == "name":
        return False
    if kinds & _ADDRESSING:
        return True
    if kinds & {"urging", "guess", *_JUDGING} or ("deed" in kinds and "modal" in kinds):
        # "The emails are a disgrace" takes some emails for granted.
        is_definite = any(word.text.lower() in ("the ", "his ", "her ", "their ") for word in clause)
        return not (is_definite and kinds & {"talk", "thing"})
    # "More next week" tells nothing, but "it will be back next week" does.
    return "talk" in kinds and not kinds & {"verb", "modal", "negation"}


def _is_slight(clause: Sequence[_Phrase], in_sentence: Set[str]) -> bool:
    """Says whether a clause beside a remark adds nothing, as "as ever" and the name in "Cheers, Sam" do."""
    kinds = {word.kind for word in clause}
    is_greeted = "aside" in in_sentence and "name" in kinds and kinds <= {"name", "article", "small", "talk"}
    return is_greeted or kinds <= _GRAMMAR - {"verb", "modal"}


def _stated(clause: list[_Phrase], in_sentence: Set[str]) -> list[_Phrase]:
    """Returns the words of a clause that are left without its address to the reader and its judgements."""
    idle = _idle_kinds(clause, in_sentence) - {"name"}
    # "Will the wall hold?" has its deed far from its "will".
    if "deed" in idle and clause and clause[-1].kind == "deed" and _opens_with(clause) == "question":
        clause = clause[:-1]
    if _opens_with(clause) in _ADDRESSING:
        clause = _without_address(clause, idle)
    dropped: set[int] = set()
    for place, word in enumerate(clause):
        if word.kind in _JUDGING and (place == 0 or word.text.islower()):
            dropped.update(_judgement_at(place, clause))
        elif word.kind in ("urging", "modal") and "deed" in idle:
            deed = list(takewhile(lambda one: one.kind in idle - {"talk"}, clause[place:]))
            if place + len(deed) < len(clause):
                deed = list(takewhile(lambda one: one.kind not in ("article", "negation"), deed))
            # Before any other verb it stays, or "should be jailed" would become "jailed".
            if (
                place + len(deed) == len(clause)
                or any(one.kind in ("deed", "feeling") for one in deed)
                or word.text.startswith("deserve")
            ):
                dropped.update(range(place, place + len(deed)))
    return [word for place, word in enumerate(clause) if place not in dropped]


def _without_address(clause: list[_Phrase], idle: Set[str]) -> list[_Phrase]:
    """Returns "the wall" of "tell us what you make of the wall in the comments"."""
    start = len(list(takewhile(lambda word: word.kind in idle - {"negation"}, clause)))
    while start and clause[start - 1].kind in ("article", "thing"):
        start -= 1
    ending = len(list(takewhile(lambda word: word.kind in idle - {"negation"}, reversed(clause))))
    places = range(max(start + 1, len(clause) - ending), len(clause) - 1)
    return clause[start : next((n for n in places if clause[n].kind == "preposition"), len(clause))]


def _judgement_at(place: int, clause: Sequence[_Phrase]) -> range:
    """Returns the places of a judgement and the words that only serve it, as in "was quite right to"."""
    leading = _GRAMMAR - {"preposition"} | _JUDGING
    before = list(takewhile(lambda word: word.kind in leading, reversed(clause[:place])))
    after = list(takewhile(lambda word: word.kind in _ALWAYS_IDLE | {"speaker"}, clause[place + 1 :]))
    start, end = place - len(before), place + 1 + len(after)
    is_a_predicate = any(word.kind == "verb" or word.text == "How " for word in before)
    if end < len(clause):
        end = (
            place
            + 1
            + len(list(takewhile(lambda word: word.kind in ("thing", "small", "preposition"), after)))
        )
        # It may only describe the next word, as in "a wrong address".
        is_a_predicate = is_a_predicate and (start == 0 or end > place + 1)
    if is_a_predicate:
        return range(start, end)
    return range(place, place + 1) if clause[place].kind == "adjective" else range(0)
