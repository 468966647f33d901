"""An article's sentences, each with its place and with what decides whether it can be quoted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from newsroom.evidence.boilerplate import dateline_length, is_boilerplate, is_personal
from newsroom.evidence.injection import addresses_a_model
from newsroom.evidence.references import bare_surnames, leans_back
from newsroom.evidence.sentences import has_half_quotation, sentence_spans
from newsroom.evidence.words import terms, word_count
from newsroom.records import Article, Dossier, Passage

# News puts what matters first, so a story is chosen from the top of each article.
SENTENCES_READ = 30
ARTICLES_READ = 10
SHORTEST = 5
LONGEST = 75

_STOPS = tuple(".!?。！？｡؟।۔։።")
_CLOSERS = "\"'”’»«“)）」』 "
# Names are introduced near the top; looking no further keeps the work linear.
_INTRODUCTIONS = 10_000


@dataclass(eq=False)
class Candidate:
    """Properties are worked out on first use, as most sentences are never in the running."""

    article: Article
    start: int
    text: str
    place: int
    """How many whole sentences come before it."""
    previous: "Candidate | None"
    """The sentence just before it, if nothing lies between them."""
    quoted: bool
    """It is part of a longer quotation or of a post, so its words are not the outlet's."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def words(self) -> int:
        return word_count(self.text)

    @cached_property
    def is_evidence(self) -> bool:
        return not (
            self.quoted
            or self.words > 2 * LONGEST
            or is_boilerplate(self.text)
            or addresses_a_model(self.text)
        )

    @cached_property
    def is_printable(self) -> bool:
        return (
            SHORTEST <= self.words <= LONGEST
            and not self.text[0].islower()
            and self.is_evidence
            and not is_personal(self.text)
        )

    @cached_property
    def leans(self) -> bool:
        # Nothing comes before an article's first sentence, whatever word it opens with.
        return leans_back(self.text) and (self.start > 0 or not self.text.startswith(("It ", "This ")))

    @cached_property
    def surnames(self) -> set[str]:
        # German gives every noun a capital.
        if self.article.language.startswith("de"):
            return set()
        return bare_surnames(self.text, self.article.text[: min(self.start, _INTRODUCTIONS)])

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
    return Passage(first.article.source, first.article.text[first.start : last.start + len(last.text)])


def candidates_in(article: Article) -> Iterator[Candidate]:
    """Whole sentences only: headings, bylines and cut-off teasers are left out."""
    place = offset = 0
    previous: Candidate | None = None
    paragraphs = article.text.splitlines(keepends=True)
    filled = [paragraph.strip() for paragraph in paragraphs if paragraph.strip()]
    neighbours = zip(["", *filled], [*filled[1:], ""], strict=False)
    for paragraph in paragraphs:
        if paragraph.strip():
            skip = dateline_length(paragraph)
            set_off = _is_set_off(*next(neighbours))
            inside = False
            for start, end in sentence_spans(paragraph[skip:]):
                text = paragraph[skip + start : skip + end]
                half = has_half_quotation(text)
                if _is_whole(text) and text != article.source.title:
                    quoted = set_off or inside or half
                    previous = Candidate(article, offset + skip + start, text, place, previous, quoted)
                    place += 1
                    yield previous
                else:
                    previous = None
                inside ^= half
        offset += len(paragraph)


def candidates_of(dossier: Dossier) -> list[list[Candidate]]:
    """Article by article, the sentences that may run: in an update, only those that are new."""
    known = frozenset(dossier.known)
    return [
        list(islice((one for one in candidates_in(article) if not is_known(one, known)), SENTENCES_READ))
        for article in dossier.articles[:ARTICLES_READ]
    ]


def is_known(candidate: Candidate, known: Collection[str]) -> bool:
    """A known sentence may have been noted with its dateline."""
    if not known:
        return False
    text, start = candidate.article.text, candidate.start
    with_dateline = text[text.rfind("\n", 0, start) + 1 : start + len(candidate.text)]
    return (
        candidate.text in known
        or with_dateline in known
        or any(candidate.text in sentence for sentence in known if candidate.place < 2)
    )


def _is_whole(text: str) -> bool:
    bare = text.rstrip(_CLOSERS)
    # Thai and Lao mark no sentence ends.
    return (bare.endswith(_STOPS) and not bare.endswith("..")) or ("\u0e01" <= bare[-1:] <= "\u0eff")


def _is_set_off(before: str, after: str) -> bool:
    """Whether the paragraph between these two is a block quotation or an embedded post."""
    announced = before.endswith(":") and len(before) > 40
    return announced or (after.startswith(("—", "–", "-")) and "(@" in after)
