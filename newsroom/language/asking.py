"""Takes a question apart: the kind of answer that it wants, and the words that an answer must have."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Literal, TypeAlias, cast

from newsroom.language.figures import is_year
from newsroom.language.lexicon import AUXILIARIES, CALENDAR, TITLES
from newsroom.language.names import word_forms
from newsroom.language.wordlists import any_of, spellings, word_groups, word_list
from newsroom.language.words import is_unspaced, stem, stem_list, tokens

AnswerKind: TypeAlias = Literal[
    "name",
    "place",
    "count",
    "amount",
    "size",
    "vote",
    "duration",
    "age",
    "time",
    "reason",
    "manner",
    "thing",
    "description",  # "Who is Ana Silva?"
    "yes_or_no",
    "anything",  # keywords, or "What happened at the port?"
]

_FORMS = spellings("asking_forms")
_FORM = re.compile(rf"(?<![a-zà-ÿ])(?:{any_of(_FORMS)})(?![a-zà-ÿ])", re.IGNORECASE)
# "How did they vote?" and "How did she respond?" do not ask by what means.
_KIND_OF_MANNER = {"vote": "vote", "respond": "thing", "react": "thing"}
_SHORT_NAMES = spellings("asking_short_names")
_LONG_NAME = re.compile(rf"\b(?:{any_of(_SHORT_NAMES)})\b")
_REGIONS = word_list("subjects_regions")
_LIGHT = stem_list("asking_light")
_DETERMINERS = word_list("asking_determiners")
_INFINITIVES = {form: forms[0] for forms in word_groups("irregular_verbs") for form in forms[1:] or forms}
_VERBS = stem_list("asking_verbs").union(map(stem, _INFINITIVES.values()), ["say"])
_BE = frozenset({"is", "are", "was", "were"})


@dataclass(frozen=True)
class Keyword:
    text: str
    stems: frozenset[str]
    """The roots of its own forms: Kenyan for Kenya."""
    kin: frozenset[str]
    """The roots of words that a report may use in its place."""
    is_name: bool
    is_light: bool
    """An answer may do without it."""
    follows: str = ""
    """The root of the word before it in the same name: "new" for the Hampshire of New Hampshire."""


@dataclass(frozen=True)
class Asked:
    text: str
    kind: AnswerKind
    keywords: tuple[Keyword, ...]
    verb: Keyword | None = None
    noun: Keyword | None = None
    """What is counted or chosen: "ships" in "How many ships…" and "Which ships…"."""
    subject: Keyword | None = None
    """What follows the auxiliary: "Lee" in "Whom did Lee back?", and "mayor" in "Who is the mayor?"."""
    is_past: bool = False
    is_passive: bool = False
    context: str = ""

    @cached_property
    def needed(self) -> frozenset[Keyword]:
        """The words that an answer must have. One to "Which city…" need not have "city"."""
        spare = None if self.kind == "count" else self.noun
        return frozenset(keyword for keyword in self.keywords if not keyword.is_light and keyword != spare)

    @cached_property
    def roots(self) -> frozenset[str]:
        """Every root that stands for one of its words."""
        return frozenset().union(*(keyword.stems | keyword.kin for keyword in self.keywords))

    @property
    def names_a_year(self) -> bool:
        return any(is_year(keyword.text) for keyword in self.keywords)


def region_of(name: str) -> str:
    """Returns the country or state that this is the name or adjective of, or "": "kenya" for "Kenyan"."""
    return min(_REGIONS & word_forms(name.lower().replace(".", "").removesuffix("'s")), default="")


@lru_cache(maxsize=1 << 16)
def root_of(word: str) -> str:
    """Returns the form in which a word is matched: "win" for "won", and "" for a word with no content."""
    if word.lower() in ("say", "says", "said"):
        return "say"
    if stem(word) and (title := word.lower().removesuffix("'s").removesuffix("s")) in TITLES:
        # A stem would make a president preside, and a senator the Senate.
        return title
    if word.istitle() and (region := region_of(word)):
        return stem(region.upper())
    return stem(_INFINITIVES.get(word.lower(), word))


_KIND_OF_NOUN = {root_of(noun): kind for noun, kind in spellings("asking_nouns").items()}


def is_past(word: str) -> bool:
    return word in _INFINITIVES or word == "said" or (word.endswith("ed") and not word.endswith("eed"))


def with_short_names(text: str) -> str:
    """Returns the text with "US" for "United States" and so on, so that either matches the other."""
    return _LONG_NAME.sub(lambda name: _SHORT_NAMES[name[0]], text)


def take_apart(question: str, context: str = "") -> Asked:
    """Reads a question. `context` is what a follow-up leaves unsaid, and none of its words is required."""
    kind, said = _kind_and_words(with_short_names(question))
    lower = [word.lower() for word in said]
    if question.istitle() or question.isupper():
        said = lower
    keywords = {place: _keyword(said, place, kind) for place, word in enumerate(said) if root_of(word)}
    auxiliary = next((place for place, word in enumerate(lower) if word in AUXILIARIES), len(said))
    helper = "".join(lower[auxiliary : auxiliary + 1])
    at = len(said) if kind == "anything" else _verb(lower, keywords, auxiliary)
    if kind == "name" and lower[:1] == ["will"] and 1 in keywords and not keywords[1].is_name:
        at = 1
    has_few_words = sum(not one.is_light for one in keywords.values()) < 2
    if at in keywords and lower[at] != "last" and (kind == "name" or has_few_words):
        # Even "take" or "call" is needed where there is little else to go by.
        keywords[at] = replace(keywords[at], is_light=False)
    verb, subject = keywords.get(at), _head(keywords, range(auxiliary, at))
    noun = _head(keywords, range(min(auxiliary, at))) if kind in ("thing", "count", "amount") else None

    if kind == "thing" and not noun and helper in _BE and subject and root_of(subject.text) in _KIND_OF_NOUN:
        # In "What is the death toll?", the toll says which kind of answer is wanted.
        noun, verb = subject, None
    if noun and not verb:
        subject = None
    if kind == "thing" and lower[-1:] in (["called"], ["named"]):
        noun, verb, subject = subject, None, None
    if kind == "thing" and noun:
        kind = _KIND_OF_NOUN.get(root_of(noun.text), kind)
    elif kind in ("name", "thing") and helper in _BE and all(map(_is_part_of_a_name, said[1:])):
        kind = "description"
    elif kind == "manner" and verb:
        kind = _KIND_OF_MANNER.get(root_of(verb.text), kind)
    elif kind == "thing" and "happen" in map(stem, said):
        kind, verb = "anything", None

    known = {"", *map(root_of, said)}
    unsaid = [word for word in tokens(with_short_names(context)) if root_of(word) not in known]
    borrowed = [replace(_keyword([word], 0, kind), is_name=False, is_light=True) for word in unsaid]
    has_a_past_verb = verb is not None and is_past(verb.text)
    return Asked(
        question,
        cast(AnswerKind, kind),
        tuple(dict.fromkeys([*keywords.values(), *borrowed])),
        verb,
        noun,
        subject,
        is_past=helper.startswith(("did", "was", "were", "ha")) if helper else has_a_past_verb,
        is_passive=has_a_past_verb and not {*_BE, "be", "been"}.isdisjoint(lower[:at]),
        context=context,
    )


def cased_as(text: str, sample: str) -> str:
    """Returns a headline or a hastily typed question with each word in the case that the sample prefers."""
    counts = Counter(tokens(sample))

    def as_written(word: re.Match[str]) -> str:
        lower = word[0].lower()
        forms = (lower, lower.capitalize(), lower.upper(), word[0])
        return max(forms, key=counts.__getitem__) if root_of(word[0]) or lower == "us" else lower

    return re.sub(r"(?<!['’])\b\w+", as_written, text)


def _kind_and_words(question: str) -> tuple[str, list[str]]:
    """Returns the kind of answer that the asking words call for, and the question's other words."""
    question = re.sub(r"\b(wh\w+|how)['’]s\b", r"\1 is", question, flags=re.IGNORECASE)
    said = tokens(question)
    if said and said[0].lower() in AUXILIARIES:
        return "yes_or_no", said
    form = next((one for one in _FORM.finditer(question) if one[0] != "WHO" or question.isupper()), None)
    if form is None:
        return "anything", said
    # What comes before the asking word is setting, so it goes last: "After the vote, who resigned?"
    rest = f"{question[form.end() :]} {question[: form.start()]}"
    kind = _FORMS.get(form[0].lower(), "anything")
    # A length does not say how tall, so the answer needs that word too.
    return kind, tokens(rest) + (tokens(form[0])[-1:] if kind == "size" else [])


def _is_part_of_a_name(word: str) -> bool:
    return word[0].isupper() and not word.endswith("'s")


def _verb(said: list[str], keywords: dict[int, Keyword], auxiliary: int) -> int:
    """Returns the place of the first word with the form that the auxiliary calls for, or else the end."""
    helper = "".join(said[auxiliary : auxiliary + 1])
    before = ["", *said]
    free = [
        place
        for place, keyword in keywords.items()
        if not (keyword.is_name or before[place] in _DETERMINERS or before[place].endswith("'s"))
        and not (said[place] == "last" and place + 1 in keywords)
    ]

    def fits(place: int) -> bool:
        word, is_listed = said[place], root_of(said[place]) in _VERBS
        if place < auxiliary:
            is_present = is_listed and not helper and word.endswith("s")
            return is_present or (is_past(word) and not helper.startswith("d"))
        if helper in _BE or helper.startswith("ha") or before[place] == "be":
            # In "the funding bill", "funding" is no verb.
            return is_past(word) or (word.endswith("ing") and (is_listed or place + 1 not in free))
        # In "did the dock strike last", a noun that could be a verb comes first.
        is_a_noun = place - 1 > auxiliary and place + 1 in free and fits(place + 1)
        return is_listed and not is_a_noun and not re.search("(?:ing|[^s]s)$", word)

    # After "did" or "will" there is a verb, whether or not we know it.
    ends = (place for place in free if place - 1 in keywords and place + 1 not in keywords)
    unlisted = next(ends, len(said)) if helper.startswith(("do", "did", "will")) else len(said)
    return next(filter(fits, free), unlisted)


def _head(keywords: dict[int, Keyword], phrase: range) -> Keyword | None:
    """Returns the last of the phrase's first run of keywords: "troops" in "US troops in Iraq"."""
    # Neither "last quarter" nor "reportedly" is part of the run.
    own = [p for p in phrase if p in keywords and not re.fullmatch(r"last|[a-z]+[^iupl]ly", keywords[p].text)]
    return next((keywords[place] for place in own if place + 1 not in own), None)


def _keyword(said: list[str], place: int, kind: str) -> Keyword:
    word, before = said[place], said[place - 1] if place else "the"
    root, bare = root_of(word), word.lower().removesuffix("'s")
    is_name = word[0].isupper() and bare not in TITLES and bare not in CALENDAR
    forms = map(stem, word_forms(bare)) if is_name else ()
    # That she tested negative answers whether she tested positive.
    opposites = _kin("asking_opposites").get(root, ()) if kind == "yes_or_no" else ()
    is_joined = is_name and _is_part_of_a_name(before) and before.lower() not in TITLES
    return Keyword(
        word,
        frozenset({root, *forms}) - {""},
        frozenset() if is_name else frozenset({*_kin("asking_kin").get(root, ()), *opposites}),
        is_name,
        # Without spaces, many a pair of characters is no word.
        (root in _LIGHT and not is_name) or is_unspaced(word),
        root_of(before) if is_joined else "",
    )


@cache
def _kin(name: str) -> dict[str, set[str]]:
    """Returns, for each root in a list of groups, the other roots in its groups."""
    kin: defaultdict[str, set[str]] = defaultdict(set)
    for group in word_groups(name):
        roots = set(map(root_of, group)) - {""}
        for root in roots:
            kin[root] |= roots - {root}
    return dict(kin)
