"""Catches a figure that the passages have, but give to something else or move the other way.

A false alarm cuts a true sentence, so any use of the figure that could be the sentence's own clears it.
"""

import re
from collections.abc import Sequence

from newsroom.checking.mentions import Mention, mentions
from newsroom.language.figures import any_of, rounds_to, same_unit, same_value
from newsroom.language.wordlists import spellings
from newsroom.language.words import stem

# Past this many the passages are a table, and comparing every pair would be slow.
MOST_MENTIONS = 150
_MULTIPLES = spellings("attachment_multiples")
_MULTIPLE = re.compile(rf"\b(?:{any_of(_MULTIPLES)})\b")


def attachment_fault(text: str, evidence: Sequence[str]) -> str:
    said = mentions(text)
    given = [mention for passage in evidence for mention in mentions(passage)] if said else []
    if len(said) + len(given) > MOST_MENTIONS:
        return ""
    turned = {}
    for claimed in said:
        uses = [other for other in given if _is_the_same(claimed, other)]
        if not uses:
            continue
        if all(_moves_the_other_way(claimed, use) for use in uses):
            move = "a rise" if uses[0].way == "up" else "a fall"
            return f"The passages give {claimed.written} for {move}, not the opposite."
        for rival in (other for other in given if _is_a_rival(claimed, other)):
            if all(_fits_better(claimed, rival, use) or _swaps_the_ends(claimed, rival, use) for use in uses):
                return (
                    f"The passages give {rival.written} for that, and {claimed.written} for something else."
                )
        if all({claimed.end, use.end} == {"from", "to"} for use in uses):
            turned[claimed.end] = uses[0]
    if len(turned) == 2 and turned["to"].sentence == turned["from"].sentence:
        return f"The passages say from {turned['to'].written} to {turned['from'].written}."
    return _multiple_fault(text, evidence)


def _is_the_same(claimed: Mention, given: Mention) -> bool:
    ours, theirs = claimed.figure, given.figure
    return same_unit(ours, theirs) and (
        same_value(ours, theirs) or rounds_to(theirs, ours) or ours.value == -theirs.value
    )


def _moves_the_other_way(claimed: Mention, use: Mention) -> bool:
    """Of one subject, since it is the same news that the euro rose 2% and that the dollar fell 2%."""
    is_about_the_same = not claimed.subject or not use.subject or claimed.subject & use.around
    return {claimed.way, use.way} == {"up", "down"} and claimed.end == use.end and bool(is_about_the_same)


def _is_a_rival(claimed: Mention, given: Mention) -> bool:
    ours, theirs = claimed.figure, given.figure
    counted = {stem(ours.noun), stem(theirs.noun)} - {""}
    is_of_a_kind = ours.unit == theirs.unit and (bool(ours.unit) or len(counted) < 2)
    return (
        is_of_a_kind and (claimed.end == "from") == (given.end == "from") and not _is_the_same(claimed, given)
    )


def _fits_better(claimed: Mention, rival: Mention, use: Mention) -> bool:
    """Whether the sentence has the words that set the rival apart, and none that set this use apart."""
    together = rival.sentence == use.sentence
    apart = use.around - rival.around - {stem(use.figure.noun)}
    if together and not rival.subject:
        # "It employs 900 in Leeds and 300 in Bath" has one subject for both.
        apart &= use.holder or apart
    if claimed.around & apart:
        return False
    is_parallel = together or bool(rival.clause & use.clause)
    if use.holder - rival.around and (rival.holder - use.around) & claimed.clause:
        return is_parallel and rival.holder <= claimed.clause
    own = rival.subject - use.around
    telling = own & claimed.subject
    # The sentence's other words may be a rewording of the right subject.
    is_plain = 2 * len(telling) >= len(own) and len(telling) >= max(1, len(claimed.subject - rival.around))
    is_a_copy = len(telling) > 1 and claimed.clause == rival.clause
    is_comparable = is_parallel or is_a_copy or bool(rival.way and use.way)
    return is_plain and is_comparable and bool(use.subject - rival.around)


def _swaps_the_ends(claimed: Mention, rival: Mention, use: Mention) -> bool:
    """As "fell to 5%" does, where the passage has "fell from 5% to 3%"."""
    return (
        {claimed.end, use.end} == {"from", "to"}
        and claimed.end == rival.end
        and claimed.way == use.way == rival.way != ""
        and rival.sentence == use.sentence
        and rival.subject == use.subject
    )


def _multiple_fault(text: str, evidence: Sequence[str]) -> str:
    said, given = _MULTIPLE.search(text), [m for passage in evidence for m in _MULTIPLE.findall(passage)]
    if said and given and _MULTIPLES[said[0]] not in map(_MULTIPLES.__getitem__, given):
        # With figures at hand, the writer may have done the sum.
        return "" if any(map(mentions, evidence)) else f"The passages say {given[0]}, not {said[0]}."
    return ""
