"""Chooses the plainest of the sources' own headlines, without its labels and site name."""

import re
from collections import Counter
from collections.abc import Sequence

from newsroom.language.boilerplate import is_personal
from newsroom.language.genre import newsiness
from newsroom.language.injection import addresses_a_model
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_list
from newsroom.language.words import terms, word_count, words
from newsroom.records import Article, Sentence, Source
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
_LOADED = word_list("headlines_loaded")


def clean_headline(source: Source) -> str:
    title = one_line(source.title)
    site = "".join(words(source.outlet))
    while cuts := list(_SEPARATOR.finditer(title)):
        head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
        name = "".join(words(tail)).removeprefix("the")
        is_site = bool(site and name) and (name in site or site.removeprefix("the") in name)
        if word_count(tail) > 5 or not (
            is_site or (cuts[-1][0] in _ONLY_BEFORE_A_SITE and len(head) > len(tail))
        ):
            break
        title = head
    bare = _SUFFIX.sub("", _PREFIX.sub("", title))
    # A second sentence is comment or a tease: "Port shuts for a week. Here is what to know".
    first, *rest = split_sentences(bare) or [""]
    if rest and word_count(first) >= 5 and first.endswith(".") and first[-2].islower():
        bare = first.removesuffix(".")
    return bare if bare == title or bare[1:2].isupper() else bare[:1].upper() + bare[1:]


def choose_headline(articles: Sequence[Article], sentences: Sequence[Sentence]) -> str:
    """The one that says what the story's first sentence says, and promises nothing that the rest lack."""
    lead = set(terms(sentences[0].text))
    told = {term for sentence in sentences for term in terms(sentence.text)}
    titled = [
        (title, article)
        for article in articles
        if len(article.source.title) <= 2 * LONGEST_HEADLINE
        and (title := clean_headline(article.source))
        and not addresses_a_model(title)
    ]
    usage = Counter(term for title, _ in titled for term in set(terms(title)))

    def merit(entry: tuple[str, Article]) -> float:
        title, article = entry
        own = set(terms(title))
        agreed = sum(usage[term] - 1 for term in own) / len(titled)
        # Words that most of the headlines use cannot tell one angle from another.
        matched = sum(0.5 if usage[term] > max(1, len(titled) / 2) else 1 for term in own & lead)
        fit = 0.03 + (matched + 0.25 * len(own & told) + 0.3 * agreed) / (len(own) + 2)
        fit *= 1.6 if any(passage.source == article.source for passage in sentences[0].citations) else 1
        fit *= 0.5 if any(term[0].isdigit() for term in own - told) else 1
        return fit * _plainness(title) * newsiness(article.source.url, title)

    return shorten(max(titled, key=merit)[0] if titled else sentences[0].text, LONGEST_HEADLINE)


def _plainness(title: str) -> float:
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
