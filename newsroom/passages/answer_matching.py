"""Finds the place in a sentence that gives the very thing which a question asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from newsroom.language.asking import Asked, Keyword, is_past, root_of, with_short_names
from newsroom.language.lexicon import CALENDAR, TITLES
from newsroom.language.names import names
from newsroom.language.wordlists import any_of, word_list
from newsroom.language.words import tokens
from newsroom.passages.answer_spans import settings_in, spans_in

# Distances in words.
NEAR = 8
FAR = 20

_BREAK = re.compile(r"[,;:][”\"]? |—| [-–] |[()]")
_UNREAL = re.compile(rf"\b(?:{any_of(word_list('asking_unreal'))})\b")
_NOT_YET = re.compile(rf"\b(?:{any_of(word_list('asking_not_yet'))})(?: \S+){{0,2}}$|\bbe$")
_DENIED = re.compile(r"(?:\bnot|n't|\bnever|\bno|yet to)(?: \S+){0,2}$")
_DONE_BY = word_list("asking_done_by")
_PREPOSITIONS = word_list("asking_prepositions")
_BEFORE_A_NOUN = word_list("asking_determiners") | _PREPOSITIONS - {"to"}
_TURNS = word_list("asking_turns")
_LINKS = word_list("asking_links")
_FORMER = word_list("asking_former")
_WEAK_CAUSES = word_list("asking_weak_causes") | {"for"}
_SAYS = frozenset({"said", "says", "told"})
_BEING = frozenset({"is", "are", "was", "were", "be", "been", "being"})


@dataclass(frozen=True)
class AnswerSpan:
    text: str
    """The name, figure or the like, or "" where the statement as a whole is the answer."""
    gap: int
    """How many words lie between it and the question's main word."""
    spread: int
    """How far from both of those the furthest of the question's other words is."""
    is_reworded: bool
    """The sentence has another word, or a noun, in place of the question's main word."""


class Overlay:
    """A sentence as it bears on a question. A place is a word's number in the sentence."""

    def __init__(self, asked: Asked, text: str) -> None:
        self._asked = asked
        self._text = with_short_names(text)
        self._words = tokens(self._text)
        self._roots = list(map(root_of, self._words))
        self._breaks = [self._place_at(mark.start()) for mark in _BREAK.finditer(self._text)]
        self.places = {keyword: own for keyword in asked.keywords if (own := self._places_of(keyword))}
        """Where each of the question's words stands, for those that the sentence has."""
        self._known = {place for own in self.places.values() for place in own}
        self._needed = [keyword for keyword in self.places if not keyword.is_light]
        self._main = next((k for k in (asked.verb, asked.subject, asked.noun) if k in self._needed), None)
        self._has_verb = self._main is not None and self._main == asked.verb

    def answer(self) -> AnswerSpan | None:
        """Returns the thing of the right kind that stands closest to the question's words, if any does."""
        if self._words[:1] == ["If"]:
            return None
        return min(self._answers(), key=lambda answer: answer.gap + answer.spread / 2, default=None)

    def _answers(self) -> Iterator[AnswerSpan]:
        anchors = self.places[self._main] if self._main else sorted(self._known)
        anchors = [anchor for anchor in anchors if not self._turns_away(anchor)]
        if self._has_verb:
            anchors = [verb for verb in anchors if self._is_done(verb) and self._has_its_subject(verb)]
        spans = spans_in(self._text, self._asked) if anchors else []
        if spans is None:
            yield from (self._measured("", at, at, at) for at in anchors if not self._is_set_elsewhere(at))
        for start, end in spans or ():
            first, last = self._place_at(start), self._place_at(end) - 1
            if not self._is_set_elsewhere(first):
                fitting = (anchor for anchor in anchors if self._fits(first, last, anchor))
                yield from (self._measured(self._text[start:end], first, last, anchor) for anchor in fitting)

    def _measured(self, text: str, first: int, last: int, anchor: int) -> AnswerSpan:
        distances = (
            min(min(self._gap(anchor, anchor, p), self._gap(first, last, p)) for p in self.places[keyword])
            for keyword in self._needed
        )
        is_kin = self._main is not None and self._roots[anchor] not in self._main.stems
        is_reworded = is_kin or (self._has_verb and self._is_a_noun(anchor))
        return AnswerSpan(text, self._gap(first, last, anchor), max(distances, default=0), is_reworded)

    def _fits(self, first: int, last: int, anchor: int) -> bool:
        """Says whether the words from `first` to `last` play the part that the question asks about."""
        asked, gap, word = self._asked, self._gap(first, last, anchor), self._words[first].lower()
        # "After" and "by" say why or how only of what comes before them.
        if asked.kind == "reason" and word in _WEAK_CAUSES:
            return first > anchor and gap < FAR
        if asked.kind == "reason" and word == "as":
            return first > anchor and gap < NEAR / 2
        if asked.kind == "manner":
            return first > anchor and gap < NEAR
        if not asked.verb:
            if asked.kind == "name":
                return self._holds_the_role(first, last, anchor)
            return asked.kind == "count" or gap <= NEAR
        if not self._has_verb or not (
            asked.kind in ("name", "thing") or (asked.kind == "place" and asked.noun)
        ):
            return True
        # "Who beat Lee?" wants the doer, and "Whom did Lee beat?" and "Who was beaten?" do not.
        wants_the_doer = bool(asked.subject) == asked.is_passive
        if first < anchor:
            between = set(self._words[last + 1 : anchor])
            only_speaks = between & _SAYS and not between & {"he", "she", "it", "they", "who"}
            is_the_subject = self._may_act(first) and not (
                only_speaks or self._has_another_actor(last, anchor)
            )
            return is_the_subject and self._is_passive(anchor) != wants_the_doer
        if "by" in self._words[anchor + 1 : first][-4:] or (first == anchor + 1 and self._is_a_role(anchor)):
            return wants_the_doer
        return not wants_the_doer and not self._has_another_actor(anchor, first)

    def _holds_the_role(self, first: int, last: int, role: int) -> bool:
        """Says whether the name is the mayor's, as in "Mayor Lee" or "Lee, the mayor of Wick"."""
        start = role
        while start and (start - 1 in self._known or self._words[start - 1].lower() in TITLES):
            start -= 1
        before = {word.lower() for word in self._words[max(0, start - 3) : role]}
        # The owner may be far off or unsaid, so long as no other stands in its place: "Wick mayor Lee".
        is_anothers = start > 0 and start not in self._breaks and self._is_a_name(start - 1)
        reach = NEAR / 2 if is_anothers else NEAR
        tied = {k for k, own in self.places.items() if min(abs(place - role) for place in own) <= reach}
        if (not self._asked.is_past and before & _FORMER - {*tokens(self._asked.text)}) or any(
            is_anothers or not keyword.is_name for keyword in self._asked.needed - tied
        ):
            return False
        if first < role:
            is_linked = self._may_act(first) and not _LINKS.isdisjoint(self._words[last:role])
            is_described = last + 1 in self._breaks and (role - last <= 4 or self._may_act(first))
            return (is_linked or is_described) and role - last <= (FAR if is_linked else NEAR)
        between = {self._words[p].lower() for p in range(role + 1, first) if p not in self._known}
        return between <= TITLES | {"of", "in", "the", "is", "was"} and self._words[first - 1] not in (
            "of",
            "in",
            "the",
        )

    def _turns_away(self, anchor: int) -> bool:
        """Says whether a "but" parts this word from a name: "won in Ohio but lost Iowa" is no Iowa win."""
        named = (own for k, own in self.places.items() if k.is_name and k != self._asked.subject)
        return any(
            all(_TURNS.intersection(self._words[min(p, anchor) : max(p, anchor)]) for p in own)
            for own in named
        )

    def _is_set_elsewhere(self, place: int) -> bool:
        """Says whether the question names a country, day, month or year, and the sentence another."""
        asked, own = self._asked, settings_in(self._text)
        is_a_figure = asked.kind in ("count", "amount")
        for sort, wanted in settings_in(with_short_names(asked.text)).items():
            found = {self._place_at(start): name for start, name in own.get(sort, {}).items()}
            if sort == "region":
                is_the_doer = asked.verb and asked.subject and asked.subject.text.lower() in wanted.values()
                has_it = all(k in self.places for k in asked.keywords if k.is_name)
                if is_the_doer or asked.kind == "place" or (has_it and not is_a_figure):
                    continue
            if is_a_figure and sort in ("region", "year"):
                # Of several, a figure belongs to the nearest, which tends to follow it: "61 deaths in Italy".
                found = {p: found[p] for p in sorted(found, key=lambda p: abs(p - place - 2))[:1]}
            if found and set(wanted.values()).isdisjoint(found.values()):
                return True
        return False

    def _is_done(self, verb: int) -> bool:
        """Says whether the question's verb here tells of the deed, and not of a hope, a plan or a denial."""
        asked, word = self._asked, self._words[verb].lower()
        before = " ".join(self._words[max(0, verb - NEAR) : verb]).lower()
        assert asked.verb is not None
        is_its_own = self._roots[verb] in asked.verb.stems
        # A union's leader leads it now, but need not have led its march.
        if word in TITLES and asked.is_past:
            return False
        is_loose = not is_its_own or asked.kind in ("time", "reason", "thing", "yes_or_no")
        if self._is_a_noun(verb) and is_loose and not ("win" in asked.verb.stems or self._is_a_role(verb)):
            return False
        if _UNREAL.search(before) and (asked.is_past or asked.kind == "yes_or_no"):
            return False
        is_against = self._words[verb + 1 : verb + 2] == ["against"]
        is_the_other_side = is_against != (f"{asked.verb.text} against" in asked.text)
        if _DENIED.search(before) or (is_the_other_side and asked.verb.stems & {"vote", "rule"}):
            return asked.kind == "yes_or_no"
        # "Plans to win" has not won, but "voted to block" has blocked.
        is_an_aim = before.endswith(" to") and _DONE_BY.isdisjoint(before.split()[-5:])
        return not (asked.is_past and (is_an_aim or _NOT_YET.search(before)))

    def _has_its_subject(self, verb: int) -> bool:
        """Says whether the one whom the question names could be doing the verb here."""
        subject = self._asked.subject
        if subject and subject not in self.places:
            return not self._has_another_actor(-1, verb)
        if not (subject and subject.is_name):
            return True
        if self._asked.is_passive:
            return any(self._gap(place, place, verb) <= NEAR for place in self.places[subject])
        return any(
            (self._may_act(place) or verb - place < 3)
            and not (self._is_passive(verb) or self._has_another_actor(place, verb))
            if place < verb
            else place - verb < 4 and ("by" in self._words[verb:place] or self._roots[verb] == "say")
            for place in self.places[subject]
        )

    def _has_another_actor(self, after: int, before: int) -> bool:
        """Says whether someone whom the question does not name could be acting between these places."""
        words = self._words
        if after >= 0:
            # The rest of the same name, and any joined to it, are no one else.
            while after + 1 < before and after + 1 not in self._breaks:
                if not (words[after + 1][0].isupper() or words[after + 1] == "and"):
                    break
                after += 1
            if self._gap(after, after, before) < 3 or {"he", "she"} & {*words[before - 3 : before]}:
                return False
        return any(
            self._is_a_name(place) and self._known.isdisjoint((place, place + 1)) and self._may_act(place)
            for place in range(after + 1, before)
        )

    def _places_of(self, keyword: Keyword) -> list[int]:
        found = [p for p, root in enumerate(self._roots) if root in keyword.stems or root in keyword.kin]
        if not keyword.follows:
            return found
        # The World Cup is not the Super Cup, nor is Tom Silva Ana Silva.
        others = {
            p + 1 for p in range(len(self._words)) if self._is_a_name(p) and self._roots[p] != keyword.follows
        }
        return [place for place in found if place not in others or place in self._breaks]

    def _place_at(self, offset: int) -> int:
        return len(tokens(self._text[:offset]))

    def _gap(self, first: int, last: int, place: int) -> int:
        """Counts the words between, less a description that commas set off: "Lee, the mayor, said"."""
        low, high = (last, place) if last < place else (place, first)
        commas = [mark for mark in self._breaks if low < mark <= high]
        has_an_aside = len(commas) > 1 and commas[0] == low + 1 and high - commas[-1] < 3
        return max(0, high - low - 1 - (commas[-1] - commas[0] if has_an_aside else 0))

    def _is_passive(self, verb: int) -> bool:
        return is_past(self._words[verb]) and not _BEING.isdisjoint(self._words[max(0, verb - 2) : verb])

    def _is_a_noun(self, place: int) -> bool:
        word, before = self._words[place], self._words[place - 1].lower() if place else ""
        if before in ("a", "an") and place > 1 and is_past(self._words[place - 2]):
            # "Filed a lawsuit" is as good as "sued".
            return False
        return not is_past(word) and (before in _BEFORE_A_NOUN or before.endswith("'s") or word[0].isupper())

    def _is_a_role(self, place: int) -> bool:
        return self._words[place].endswith(("er", "or", "ers", "ors")) or self._words[place] in TITLES

    def _is_a_name(self, place: int) -> bool:
        word = self._words[place]
        if not place:
            return bool(names(word))
        is_plain = (
            len(word) < 3 or not self._roots[place] or word.lower() in CALENDAR or word.lower() in TITLES
        )
        return word[0].isupper() and not is_plain

    def _may_act(self, place: int) -> bool:
        """Says whether the name here follows no preposition, as it does in "talks with Mayor Silva"."""
        while place and place not in self._breaks:
            place -= 1
            word = self._words[place]
            if word.lower() in _PREPOSITIONS or not (word[0].isupper() or word in ("the", "former")):
                return word.lower() not in _PREPOSITIONS
        return True
