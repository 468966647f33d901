"""What makes an article, and a story, worth the top of the page."""

import re
from datetime import timedelta

from newsroom.language.links import path_of
from newsroom.language.sentences import outside_quotations
from newsroom.language.turns import looks_ahead, turns_in
from newsroom.records import Article, Published, Window

OPINION = 0.45
ROUNDUP = 0.55
EXPLAINER = 0.65
FEATURE = 0.8
PREVIEW = 0.8
TURNING_POINT = 1.2
HEARD_CHARACTERS = 2_500

_OPINION_PATH = re.compile(r"/(?:opinions?|op-?eds?|commentisfree|commentary|column(?:ist)?s?|editorials?)/")
_OPINION_TITLE = re.compile(
    r"(?:^|[|–—-] )(?:opinion|op-ed|editorial|comment|commentary|column|letters?|review)(?: ?[:|–—-]|$)"
    r"|\b(?:must|should|shouldn't|needs? to|let's|don't|i|i'm|my|we|we're|our)\b",
    re.IGNORECASE,
)
_ROUNDUP_PATH = re.compile(r"/(?:live|live-?(?:blog|news|updates)|videos?|podcasts?|gallery)/")
_ROUNDUP_TITLE = re.compile(
    r"\blive(?: (?:updates?|blog|news|results|coverage|stream)|:)|\bas it happened|^the latest\b|^watch\b"
    r"|\b(?:morning|evening|daily) (?:briefing|report)|\b(?:newsletter|podcast|transcript|round-?up)\b",
    re.IGNORECASE,
)
_EXPLAINER_TITLE = re.compile(
    r"(?:^|[:.?] )(?:why|how|what|here's|analysis|explainer|fact.check)\b|\?"
    r"|\b(?:takeaways|explained|you|your|to know|winners and losers)\b",
    re.IGNORECASE,
)
_SINGLY_QUOTED = re.compile(r"(?<!\w)['‘][^\n]{1,200}?['’](?!\w)")
_OWN_VOICE = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b")
_DAY = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|[Tt]o|[Yy]ester)day|tonight|overnight)\b")
_ATTRIBUTIONS = (" said", " says", " told ", " announced", " according to ", " reported")


def newsiness(url: str, title: str) -> float:
    """1 for straight news; less for what its address or headline shows to be something else."""
    path, title = path_of(url), _own_words(title.replace("’", "'"))
    if _OPINION_PATH.search(path) or _OPINION_TITLE.search(title):
        return OPINION
    if _ROUNDUP_PATH.search(path) or _ROUNDUP_TITLE.search(title):
        return ROUNDUP
    return EXPLAINER if _EXPLAINER_TITLE.search(title) else 1.0


def straightness(article: Article) -> float:
    """As `newsiness`, by the text too: reporters say when and who said so; columnists opine."""
    return min(
        _by_voice(article.text[:HEARD_CHARACTERS]), newsiness(article.source.url, article.source.title)
    )


def eventfulness(title: str) -> float:
    """Above 1 for a headline in which something happens, such as a verdict; below for a preview."""
    if looks_ahead(title):
        return PREVIEW
    return TURNING_POINT if turns_in(title) else 1.0


def freshness(published: Published | None, window: Window) -> float:
    """1 for this moment, a half for two days ago."""
    if published is None:
        return 0.5
    middle = published.at + (published.latest - published.at) / 2
    return 1 / (1 + max(0.0, (window.end - middle) / timedelta(days=2)))


def _by_voice(opening: str) -> float:
    attributions = sum(map(opening.count, _ATTRIBUTIONS))
    if attributions >= 2 and _DAY.search(opening, 0, 300):
        return 1.0
    if attributions < 4 and len(_OWN_VOICE.findall(_own_words(opening))) > max(2, 2 * attributions):
        return OPINION
    # Only English of some length can be marked down for what it lacks.
    english = opening.count(" the ")
    unattributed = english >= 15 and not attributions
    timeless = english >= 8 and not _DAY.search(opening, 0, 700)
    return (EXPLAINER if unattributed else 1.0) * (FEATURE if timeless else 1.0)


def _own_words(text: str) -> str:
    return _SINGLY_QUOTED.sub("", "\n".join(map(outside_quotations, text.splitlines())))
