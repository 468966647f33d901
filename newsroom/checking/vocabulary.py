"""Doubts a draft's sentence when its passages lack the words that carry its news."""

from collections.abc import Iterator, Sequence

from newsroom.checking.mastheads import is_a_name
from newsroom.checking.negation import is_negated, says_no
from newsroom.checking.opinions import is_vague
from newsroom.checking.tables import cells_in
from newsroom.language.context import antecedent_of
from newsroom.language.dates import without_dates
from newsroom.language.figures import figures, without_figures
from newsroom.language.lexicon import EVERYDAY, TITLES
from newsroom.language.turns import TURN_OF
from newsroom.language.wordlists import word_groups
from newsroom.language.words import stem, words
from newsroom.records import Finding, Passage

FEW_WORDS = 3
LONG_REMARK = 5
DENIAL_REACH = 3
_BASE_FORMS = {form: group[0] for group in word_groups("irregular_verbs") for form in group}


def word_findings(text: str, passages: Sequence[Passage], *, is_a_remark: bool) -> Iterator[Finding]:
    """Doubts a short statement whose words the passages lack. A long one may well be a rewording."""
    found = words(without_figures(without_dates(text)))
    said = {_root(word): word for word in found if stem(word) and not is_vague(word)}
    if cells_in(text) or len(said) > (LONG_REMARK if is_a_remark else FEW_WORDS):
        return
    given = [_roots_in(passage, denied=says_no(found)) & said.keys() for passage in passages]
    known = set[str]().union(*given)
    lacking = [word for root, word in said.items() if root not in known]
    # Everyday words are the ones that a rewording changes.
    uncommon = {root for root, word in said.items() if stem(word) not in EVERYDAY}
    if not is_a_remark or len(known) >= FEW_WORDS:
        lacking = [word for word in lacking if _root(word) in uncommon]
    # One passage may have a mayor, and another someone else's resignation.
    together = [one for one in given if len(one & uncommon) > 1]
    is_scattered = len(known & uncommon) > 1 and bool(uncommon.difference(*together)) and not figures(text)
    # A plain claim may fairly join two passages, unless it ties an event or a possession to someone.
    is_scattered &= is_a_remark or any(word in TURN_OF or word.endswith("'s") for word in found)
    is_negated_alone = is_negated(found) and not any(says_no(words(one.text)) for one in passages)
    if lacking and (is_a_remark or 2 * len(lacking) >= len(uncommon) > 1):
        yield Finding("conflict", f"The passages do not affirm {', '.join(f'“{word}”' for word in lacking)}.")
    elif is_scattered or (is_a_remark and is_negated_alone):
        yield Finding("conflict", f"No passage gives this: “{text.rstrip('.')}”.")


def names_only_a_person(text: str, passages: Sequence[Passage]) -> bool:
    """Says whether the text is no more than someone whom a passage speaks of, such as "The mayor"."""
    said = [word for word in words(text) if word != "the"]
    is_a_role = len(said) == 1 and said[0] in TITLES
    is_a_person = is_a_role or (len(said) > 1 and is_a_name(text))
    return is_a_person and any(f" {' '.join(said)} " in f" {' '.join(words(one.text))} " for one in passages)


def _roots_in(passage: Passage, *, denied: bool) -> set[str]:
    """Returns the roots of its words and, only if `denied`, of those just after a "not" or a "denied"."""
    said = words(" ".join((passage.source.outlet, *antecedent_of(passage), passage.text)))
    return {
        _root(word)
        for place, word in enumerate(said)
        if denied or not says_no(said[max(0, place - DENIAL_REACH) : place])
    }


def _root(word: str) -> str:
    """Returns one form for "won" and "wins", and for "died" and "death"."""
    return stem(TURN_OF.get(word) or _BASE_FORMS.get(word, word))
