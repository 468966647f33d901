"""Makes a story's headline of its source's own, without labels and site name."""

import re

from newsroom.language.boilerplate import is_personal
from newsroom.language.injection import addresses_a_model
from newsroom.language.notices import without_label
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_list
from newsroom.language.words import word_count, words
from newsroom.records import Source
from newsroom.text import one_line, shorten

LONGEST_HEADLINE = 160

_LABELS = (
    "reports?|watch|video|listen|photos?|exclusive|breaking|breaking news|just in|developing"
    r"|updated?(?: \d+)?|live|live updates?|the latest|analysis|explainer|alert|urgent"
    "|read|new|flashback|eilmeldung|en direct"
)
_PREFIX = re.compile(
    rf"^(?:(?:{_LABELS}) ?(?::|[–—|]|- |(?<=\d)-) ?|[\[(](?:{_LABELS})[\])] ?|【[^】]{{1,8}}】)+",
    re.IGNORECASE,
)
_SUFFIX = re.compile(rf"(?: ?[\[(](?:{_LABELS})[\])]|(?::| [–—-]) (?:{_LABELS}))$", re.IGNORECASE)
_SEPARATOR = re.compile(r" [|–—·»-] |｜| :: |(?<=[^\x00-\u2fff])(?:--|_)")
_ONLY_BEFORE_A_SITE = (" | ", "｜", " :: ", "--", "_")
# A second sentence that opens so has half the news.
_TURNS = ("But ", "Yet ", "Now ")
_LOADED = word_list("headlines_loaded")


def clean_headline(source: Source) -> str:
    title = without_label(one_line(source.title))
    site = "".join(words(source.outlet))
    while cuts := list(_SEPARATOR.finditer(title)):
        head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
        name = "".join(words(tail)).removeprefix("the")
        is_site = bool(site and name) and (name in site or site.removeprefix("the") in name)
        is_cut_off = tail.endswith(("...", "…")) and word_count(head) >= 5
        if word_count(tail) > 5 or not (
            is_site or is_cut_off or (cuts[-1][0] in _ONLY_BEFORE_A_SITE and len(head) > len(tail))
        ):
            break
        title = head
    bare = _SUFFIX.sub("", _PREFIX.sub("", title))
    # A second sentence is comment or a tease: "Port shuts for a week. Here is what to know".
    first, *rest = split_sentences(bare) or [""]
    if (
        rest
        and word_count(first) >= 5
        and first.endswith(".")
        and first[-2].islower()
        and not rest[0].startswith(_TURNS)
    ):
        bare = first.removesuffix(".")
    return bare if bare == title or bare[1:2].isupper() else bare[:1].upper() + bare[1:]


def headline_of(source: Source, lead: str) -> str:
    """The report's own, or else its lead."""
    title = clean_headline(source) if len(source.title) <= 2 * LONGEST_HEADLINE else ""
    return shorten(title if title and not addresses_a_model(title) else lead, LONGEST_HEADLINE)


def plainness(title: str) -> float:
    """1 for a sober headline of the usual length."""
    own = set(words(title))
    length = max(1, word_count(title))
    faults = (
        is_personal(title) or "!" in title,
        not _LOADED.isdisjoint(own),
        title.isupper(),
    )
    blemishes = (
        ":" in title,
        bool(re.search(r"(?:^| )['‘\"“]", title)),
    )
    return 0.55 ** sum(faults) * 0.8 ** sum(blemishes) * min(1, length / 6) * min(1, 14 / length)
