"""Finds where a text says that it corrects or withdraws something: a label on its title, or a note."""

import re
from dataclasses import dataclass
from functools import lru_cache

from newsroom.language.sentences import outside_quotations, split_sentences
from newsroom.language.wordlists import any_of, word_list

LONGEST_NOTE = 700
_WITHDRAWALS = word_list("notices_withdrawals")
_LABEL = any_of(word_list("notices_corrections") | _WITHDRAWALS)
_LABELLED_TITLE = re.compile(
    rf"""^(?:(?:re|fwd?|aw|wg):\ )*[\[(【/*]*
         (?:(?P<before>{_LABEL})(?:\ ?[-:：–—|\])】*]+\ ?|\ (?:to|of|regarding)\ |$)
          | (?P<shouted>(?=(?-i:[A-Z]{{4}}))(?:{_LABEL}))\ (?=(?-i:.*[a-z])))
      | \ ?(?:[\[(（]|[-–—]\ )(?P<after>{_LABEL})[\])）]?$""",
    re.IGNORECASE | re.VERBOSE,
)
_THIS = r"(?:story|article|report|post|piece|release|notice|statement|announcement|item|message|e-?mail)"
_OPENS_A_NOTE = re.compile(
    rf"[\[(*]*(?P<label>{_LABEL})(?:,? [^:.]{{0,12}}\d[^:]{{0,24}})? ?[:：]", re.IGNORECASE
)
_CORRECTS = re.compile(
    rf"""\b(?:earlier|previous|original|prior)\ versions?\ of\ this\b
      | \bthis\ {_THIS}\ (?:has\ been|was)\ (?:corrected|amended|updated\ [^.]{{0,30}}to\ correct)\b
      | \bfrüheren\ (?:version|fassung)\ (?:dieses|des)\b | \bversion\ précédente\ de\ cet\b
      | \bversión\ anterior\ de\ est[ea]\b""",
    re.IGNORECASE | re.VERBOSE,
)
_WITHDRAWS = re.compile(
    rf"""\bthis\ {_THIS}\ (?:has\ been|was|is)\ (?:withdrawn|retracted|removed|taken\ down|unpublished)\b
      | ^we\ (?:have\ |are\ )?(?:withdraw|retract|remov)\w*\ (?:this|our)\ [^.]{{0,20}}?{_THIS}\b
      | ^please\ (?:disregard|ignore)\ (?:our|my|the)\ (?:previous|earlier|last)\ {_THIS}""",
    re.IGNORECASE | re.VERBOSE,
)
_NOTES = (_CORRECTS, _WITHDRAWS)


@dataclass(frozen=True)
class Notice:
    """What a text says of its own errors, or of an earlier text's."""

    title: str
    """Without any label."""
    labelled: bool
    withdraws: bool
    notes: tuple[str, ...]
    """The sentences that own up to an error."""


@lru_cache(maxsize=1_024)
def notice_in(title: str, text: str) -> Notice | None:
    """Returns the text's correction or withdrawal, or None if it has neither."""
    # Press release wires space the word out.
    title = title.replace("C O R R E C T I O N", "CORRECTION")
    label = _LABELLED_TITLE.search(title)
    paragraphs = [line for line in text.splitlines() if len(line) <= LONGEST_NOTE and _is_a_note(line)]
    if not (label or paragraphs):
        return None
    notes = tuple(sentence for paragraph in paragraphs for sentence in split_sentences(paragraph))
    headings = [label, *map(_OPENS_A_NOTE.match, paragraphs)]
    words = {found[found.lastgroup].lower() for found in headings if found and found.lastgroup}
    withdrawn = not _WITHDRAWALS.isdisjoint(words) or any(map(_WITHDRAWS.search, notes))
    # "CORRECTION: please disregard our earlier mail" comes with the text that replaces it.
    replaces = not words <= _WITHDRAWALS and len(text) > 2 * sum(map(len, notes))
    bare = title.replace(label[0], "", 1).strip(" /") if label else title
    return Notice(bare, label is not None, withdrawn and not replaces, notes)


def without_label(title: str) -> str:
    notice = notice_in(title, "")
    return notice.title if notice and notice.title and not notice.withdraws else title


def _is_a_note(paragraph: str) -> bool:
    if _OPENS_A_NOTE.match(paragraph):
        return True
    # A report may quote someone else's note.
    return any(note.search(paragraph) and note.search(outside_quotations(paragraph)) for note in _NOTES)
