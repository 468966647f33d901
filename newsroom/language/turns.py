"""Tells what a text says has happened from what it only expects."""

import re
from datetime import date, timedelta

from newsroom.language.dates import WEEKDAY, weekday_of
from newsroom.language.lexicon import SPEECH_VERBS
from newsroom.language.sentences import outside_quotations
from newsroom.language.wordlists import word_groups, word_list
from newsroom.language.words import words

DAY_CHARACTERS = 700
TURN_OF = {word: group[0] for group in word_groups("turns") for word in group}
# Matched against the few words before a turn: a condition reaches further than a "to" or a "not".
_NOT_YET = re.compile(
    r"\b(?:would|could|if|whether|unless|whoever)\b"
    r"|\b(?:to|will|may|might|expected|likely|be|not|no|before|until)(?: \S+)?$"
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|could|ahead of|poised|(?:set|expected|due|likely|scheduled|slated|prepares?|preparing) to"
    r"|what to (?:watch|expect)|to (?:begin|start|vote|decide)|\w+['’]ll)\b",
    re.IGNORECASE,
)
_UNSETTLED = re.compile(
    r"\b(?:(?:is|are|was|were)(?: \w+ly| now| still)? (?:weighing|considering|mulling|preparing|bracing"
    r"|awaiting|expected|poised|set to|scheduled|slated|due to)"
    r"|(?:is|was|remains?|remained) unclear|not (?:yet|immediately) (?:clear|known)"
    r"|ha(?:s|ve) (?:not yet|yet to)|(?:were|are) close to|optimistic"
    r"|hopeful|remains to be seen|so far|as of \w+day)",
    re.IGNORECASE,
)
_PROVISIONAL = re.compile(
    r"\b(?:(?:early|morning|midday|afternoon|premarket) trad(?:e|ing)|(?:is|are|was|were) trading|on pace"
    r"|after the open(?:ing bell)?\b|briefly (?:\w+ )?(?:down|up|fell|rose|topp)"
    r"|(?:at|by) (?:midday|noon|last check|half.?time)|(?:stock|index) futures|with \d+ ?(?:%|percent) of)",
    re.IGNORECASE,
)
_ANNOUNCING = SPEECH_VERBS | word_list("more_reporting_verbs")
_SOON = re.compile(r"\b(?:\w+day|tonight|tomorrow|this week|hours|soon|shortly)\b", re.IGNORECASE)


def looks_ahead(text: str) -> bool:
    return _LOOKS_AHEAD.search(outside_quotations(text)) is not None


def before_looking_ahead(text: str) -> str:
    return _LOOKS_AHEAD.split(text)[0]


def turns_in(text: str) -> frozenset[str]:
    """The turning points, such as a verdict or a resignation, that it reports as fact."""
    said = [*words(text), ""]
    found = set()
    for place, word in enumerate(said[:-1]):
        turn = TURN_OF.get(f"{word} {said[place + 1]}") or TURN_OF.get(word)
        if turn and not _NOT_YET.search(" ".join(said[max(0, place - 5) : place])):
            found.add(turn)
    return frozenset(found)


def is_provisional(text: str) -> bool:
    """It gives a figure that was still moving: a price before the close, a count before its end."""
    return _PROVISIONAL.search(text) is not None


def is_unsettled(text: str) -> bool:
    """It tells how things stand for an hour or a day, such as a choice not yet made."""
    own = outside_quotations(text)
    return bool(_UNSETTLED.search(own) or is_provisional(own) or (looks_ahead(own) and _SOON.search(own)))


def day_foretold(sentence: str, written: date) -> date | None:
    """Returns the first day on which it says that something will happen, if it names a weekday."""
    own = outside_quotations(sentence)
    ahead = _LOOKS_AHEAD.search(own)
    named = WEEKDAY.finditer(own, ahead.end()) if ahead else ()
    # In "will close, the firm said on Monday", the day is that of the announcement.
    foretold = (day for day in named if _ANNOUNCING.isdisjoint(words(own[: day.start()])[-3:]))
    waits = [(weekday_of(day) - written.weekday()) % 7 for day in foretold]
    return written + timedelta(days=min(waits)) if waits else None


def event_day(text: str, written: date) -> date | None:
    """The date of the first weekday in the text's opening. Later ones are background.

    The day after `written` is passed over: a report that names it is looking ahead.
    """
    days_back = ((written.weekday() - weekday_of(day)) % 7 for day in WEEKDAY.finditer(text[:DAY_CHARACTERS]))
    return next((written - timedelta(days=back) for back in days_back if back < 6), None)
