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
SHORT_REMARK = 5
# Of a longer statement's uncommon words. At a lower share, true paraphrases begin to fail.
MOST_LACKING = 0.6
DENIAL_REACH = 3
_BASE_FORMS = {form: group[0] for group in word_groups("irregular_verbs") for form in group}


def word_findings(text: str, passages: Sequence[Passage], *, is_a_remark: bool) -> Iterator[Finding]:
    """Doubts a statement whose words the passages lack. The shorter it is, the fewer they may lack."""
    if cells_in(text):
        return
    found = words(without_figures(without_dates(text)))
    said = {_root(word): word for word in found if stem(word) and not is_vague(word)}
    # Everyday words are the ones that a rewording changes.
    uncommon = {root for root, word in said.items() if stem(word) not in EVERYDAY or word in TURN_OF}
    is_short = len(said) <= (SHORT_REMARK if is_a_remark else FEW_WORDS)
    given = [_roots_in(one, denied=not is_short or says_no(found)) & said.keys() for one in passages]
    known = set[str]().union(*given)
    if is_short and is_a_remark:
        lacking = (uncommon if len(known) >= FEW_WORDS else said.keys()) - known
    else:
        share = len(uncommon - known) / max(len(uncommon), 1)
        is_too_many = share >= 1 / 2 if is_short else share > MOST_LACKING and len(uncommon) > FEW_WORDS
        lacking = uncommon - known if is_too_many and len(uncommon) > 1 else set()
    if lacking:
        shown = [f"“{word}”" for root, word in said.items() if root in lacking][:FEW_WORDS]
        yield Finding("conflict", f"The passages do not affirm {', '.join(shown)}.")
    elif is_short and not figures(text):
        # One passage may have a mayor, and another someone else's resignation.
        together = [one for one in given if len(one & uncommon) > 1]
        is_scattered = len(known & uncommon) > 1 and bool(uncommon.difference(*together))
        is_tied = is_a_remark or any(word in TURN_OF or word.endswith("'s") for word in found)
        is_denied_alone = is_negated(found) and not any(says_no(words(one.text)) for one in passages)
        if (is_scattered and is_tied) or (is_a_remark and is_denied_alone):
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
