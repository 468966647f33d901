"""An article's sentences, each with its place and with what decides whether it can be quoted."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from newsroom.language.boilerplate import (
    is_a_scene,
    is_attributed,
    is_boilerplate,
    is_caption,
    is_personal,
    run_in_length,
)
from newsroom.language.context import passage_in
from newsroom.language.datelines import preamble_length
from newsroom.language.injection import addresses_a_model
from newsroom.language.references import bare_surnames, leans_back
from newsroom.language.sentences import (
    has_half_quotation,
    is_only_quotation,
    outside_quotations,
    sentence_spans,
)
from newsroom.language.words import terms, word_count
from newsroom.records import Article, Dossier, Passage

# News puts what matters first, so a story is chosen from the top of each article.
SENTENCES_READ = 24
ARTICLES_READ = 10
SHORTEST = 5
LONGEST = 75
# Past this it is no sentence, however few words it has.
MOST_CHARACTERS = 3_000

QUOTE_MARKS = "\"“'‘„«「"

_STOPS = tuple(".!?。！？｡؟।۔։።")
# Two blocks of a page with no space between them, as in "a record.The firm said", or a menu's many.
_GLUED = re.compile(r"[^\W\d]{2}\.(?:[A-Z][a-z]+|A) [a-zA-Z]|[a-z](?:[A-Z][a-z]{3,}){3}")
_CLOSERS = "\"'”’»«“)）」』 "
# Names are introduced near the top; looking no further keeps the work linear.
_INTRODUCTIONS = 10_000
_NEARBY = 200


@dataclass(eq=False)
class Candidate:
    """Properties are worked out on first use, as most sentences are never in the running."""

    article: Article
    start: int
    text: str
    place: int
    """How many sentences of the report come before it."""
    previous: "Candidate | None"
    """The sentence just before it, if nothing lies between them."""
    aside: bool
    """It is part of a longer quotation, a post or a caption, and not of the report itself."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def words(self) -> int:
        return word_count(self.text)

    @cached_property
    def is_evidence(self) -> bool:
        return not (
            self.aside
            or self.words > 2 * LONGEST
            or self._is_boilerplate
            or any(map(addresses_a_model, {self.text, outside_quotations(self._surroundings)}))
        )

    @cached_property
    def is_printable(self) -> bool:
        return (
            (1 if self.article.lists_changes else SHORTEST) <= self.words <= LONGEST
            and not (self.text[0].islower() and self.text[1:2].islower() and not self.article.kind)
            and self.text[0] not in ".…,;"
            and not _GLUED.search(self.text)
            and self.is_evidence
            and not is_personal(self.text, may_say_we=self.article.named or self.article.followed)
            and (
                not is_only_quotation(self.text) or bool(self.previous and is_attributed(self.previous.text))
            )
        )

    @cached_property
    def leans(self) -> bool:
        # French "il" is not among the pronouns, being Italian for "the".
        if self.article.language.startswith("fr") and self.text.startswith("Il ") and self.place:
            return True
        # Each change in a list of them stands alone.
        return self.article.kind != "news" and leans_back(self.text, opening=self.place == 0)

    @property
    def is_whole(self) -> bool:
        return _is_whole(self.text)

    @cached_property
    def surnames(self) -> set[str]:
        # German gives every noun a capital.
        if self.article.language.startswith("de"):
            return set()
        return bare_surnames(self.text, self.article.text[: min(self.start, _INTRODUCTIONS)])

    @property
    def _is_boilerplate(self) -> bool:
        """A change may have a label, and whatever a release opens on is what it has to say."""
        if self.article.lists_changes:
            return self.start > 0 and is_boilerplate(self.text.partition(": ")[2] or self.text)
        return is_boilerplate(self.text)

    @property
    def _surroundings(self) -> str:
        """The sentence with its neighbours in the paragraph, whom an unquoted order to a model taints."""
        text, end = self.article.text, self.start + len(self.text)
        before = text[max(0, self.start - _NEARBY) : self.start].rpartition("\n")[2]
        return before + self.text + text[end : end + _NEARBY].partition("\n")[0]

    def with_antecedents(self, longest: int) -> "list[Candidate]":
        """The shortest run that ends here and stands on its own, or [] if it is longer than `longest`."""
        run = [self]
        while run[0].leans:
            if run[0].previous is None or len(run) == longest:
                return []
            run.insert(0, run[0].previous)
        return run


def passage_of(run: list[Candidate]) -> Passage:
    first, last = run[0], run[-1]
    return passage_in(first.article, first.article.text[first.start : last.start + len(last.text)])


def candidates_in(article: Article) -> Iterator[Candidate]:
    """Whole sentences only: headings, bylines and cut-off teasers are left out."""
    place = offset = 0
    previous: Candidate | None = None
    paragraphs = article.text.splitlines(keepends=True)
    filled = [paragraph.strip() for paragraph in paragraphs if paragraph.strip()]
    # Notes, lists of changes, and Thai and Lao, mark no sentence ends.
    unpunctuated = article.kind == "news" or not any(map(_is_whole, filled))
    neighbours = zip(["", *filled], [*filled[1:], ""], strict=False)
    for paragraph in paragraphs:
        if paragraph.strip():
            # A change's label, such as "Removed:", is part of its meaning.
            skip = 0 if article.lists_changes else preamble_length(paragraph, at_top=place < 5)
            repeats_title = offset == 0 and len(filled) > 1 and filled[0] in article.source.title
            before, after = next(neighbours)
            # A standfirst comes twice where a page has one copy for each width of screen.
            is_furniture = (
                repeats_title or paragraph.strip() in (before, after) or (place < 2 and is_a_scene(paragraph))
            )
            set_off = _is_set_off(before, after) or is_caption(paragraph) or is_furniture
            inside = False
            for start, end in sentence_spans(paragraph[skip:]):
                if run_in := run_in_length(paragraph[skip + start : skip + end]):
                    start, previous = start + run_in, None
                text = paragraph[skip + start : skip + end]
                half = has_half_quotation(text)
                is_finished = _is_whole(text) or (unpunctuated and not text.endswith(("..", "…")))
                if is_finished and len(text) <= MOST_CHARACTERS:
                    aside = set_off or inside or half
                    previous = Candidate(article, offset + skip + start, text, place, previous, aside)
                    # A caption or a plug at the top does not make the opening the second sentence.
                    place += place > 0 or previous.is_evidence
                    yield previous
                else:
                    previous = None
                inside ^= half
        offset += len(paragraph)


@lru_cache(maxsize=32)
def candidates_of(dossier: Dossier) -> list[list[Candidate]]:
    """Article by article, the sentences that may run: in an update, only those that are new."""
    known = frozenset(dossier.known)
    by_article = (
        list(islice((one for one in candidates_in(article) if not _is_known(one, known)), SENTENCES_READ))
        for article in dossier.articles[:ARTICLES_READ]
    )
    return list(filter(None, by_article))


def _is_known(candidate: Candidate, known: Set[str]) -> bool:
    """A paragraph's first sentence may have been noted with its dateline."""
    before = candidate.article.text[max(0, candidate.start - 100) : candidate.start].rpartition("\n")[2]
    return candidate.text in known or before + candidate.text in known


def _is_whole(text: str) -> bool:
    bare = text.rstrip(_CLOSERS)
    return bare.endswith(_STOPS) and not bare.endswith("..")


def _is_set_off(before: str, after: str) -> bool:
    """Whether the paragraph between these two is a block quotation or an embedded post."""
    announced = before.endswith(":") and len(before) > 40
    return announced or (after.startswith(("—", "–", "-")) and "(@" in after)
