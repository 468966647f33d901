"""Catches names that the passages have, but in each other's places."""

from collections.abc import Iterator, Sequence

from newsroom.language import lexicon
from newsroom.language.names import Word, read_words
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_list
from newsroom.language.words import stem

# Deeds that go one way only: whoever "met" or "married" was also met or married.
_ONE_WAY = word_list("roles_one_way")
_SAID_WORDS = 5
_LONGEST_NAME = 4

Name = tuple[Word, ...]


def role_fault(text: str, evidence: Sequence[str]) -> str:
    said = read_words(text)
    given = [read_words(sentence) for passage in evidence for sentence in split_sentences(passage)]
    return _deed_fault(said, given) or _speaker_fault(said, given) or _subject_fault(said, given)


def _deed_fault(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    for doer, verb, target in _deeds(said):
        alike = [(a, b) for words in given for a, deed, b in _deeds(words) if deed.key == verb.key]
        turned = [(a, b) for a, b in alike if _same(a, target) and _same(b, doer)]
        if turned and not any(_same(a, doer) and _same(b, target) for a, b in alike):
            return f"The passages say that {_written((*turned[0][0], verb, *turned[0][1]))}."
    return ""


def _speaker_fault(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    for speaker, remark in _remarks(said):
        speakers = [found for words in given for found in _remarks(words)]
        actual = [
            name for name, other in speakers if other == remark and sum(map(bool, map(stem, remark))) > 1
        ]
        # The name must be another speaker's there, or it may be the firm that this one speaks for.
        speaks_too = any(_same(name, speaker) for name, _ in speakers)
        if actual and speaks_too and not any(_same(name, speaker) for name in actual):
            return f"The passages give those words to {_written(actual[0])}, not {_written(speaker)}."
    return ""


def _subject_fault(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    """A passage's sentence to the letter, but for the person or body that it opens with."""
    name, rest = _opening(said)
    if len(name) < 2 or sum(map(bool, map(stem, rest))) < 2:
        return ""
    owners = [owner for owner, other in map(_opening, given) if other == rest]
    if not owners or any(len(owner) < 2 or _same(owner, name) for owner in owners):
        return ""
    # A sentence that has both may be saying that they are one.
    if any(_same(name, tuple(words)) and _same(owners[0], tuple(words)) for words in given):
        return ""
    return f"The passages say that of {_written(owners[0])}, not {_written(name)}."


def _opening(words: Sequence[Word]) -> tuple[Name, tuple[str, ...]]:
    """The name that opens a sentence, without titles, and all that follows it."""
    end = next((n for n in range(1, len(words)) if words[n - 1].capital and not words[n].capital), 0)
    name = tuple(word for word in _name_before(words, end) if word.key not in lexicon.TITLES)
    return name, tuple(word.key for word in words[end:])


def _deeds(words: Sequence[Word]) -> Iterator[tuple[Name, Word, Name]]:
    for place, verb in enumerate(words):
        if verb.text in _ONE_WAY and (doer := _name_before(words, place)):
            end = place + 1
            while end < len(words) and words[end].capital and words[end].joined:
                end += 1
            if end > place + 1:
                yield doer, verb, tuple(words[place + 1 : end])


def _remarks(words: Sequence[Word]) -> Iterator[tuple[Name, tuple[str, ...]]]:
    """Who said something, with its first words, from "Quill said that…" or "…, Quill said"."""
    for place, verb in enumerate(words):
        if verb.text in lexicon.SPEECH_VERBS and (speaker := _name_before(words, place)):
            remark = words[place + 1 :] or words[: place - len(speaker)]
            yield speaker, tuple(word.key for word in remark if word.key != "that")[:_SAID_WORDS]


def _name_before(words: Sequence[Word], place: int) -> Name:
    start = place
    while start > max(0, place - _LONGEST_NAME) and words[start].joined and words[start - 1].capital:
        start -= 1
    return tuple(word for word in words[start:place] if stem(word.text))


def _same(one: Name, other: Name) -> bool:
    return not {word.key for word in one}.isdisjoint(word.key for word in other)


def _written(name: Name) -> str:
    return " ".join(word.text for word in name)
