"""Gives a capable writer its reports as they were published, with no word rule choosing among their facts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from newsroom.language.boilerplate import is_boilerplate, is_caption
from newsroom.language.context import passage_in
from newsroom.language.injection import addresses_a_model
from newsroom.language.references import leans_back
from newsroom.language.sentences import has_half_quotation, sentence_spans
from newsroom.language.words import word_count
from newsroom.records import Article, Passage

MOST_REPORTS = 8
OPENING_WORDS = 110
# A live report can run to many thousands, and has its latest at the top.
LONGEST_REPORT = 1_500
# A citation shows its whole passage, so a longer paragraph is parted.
PASSAGE_WORDS = 60
LONGEST_PASSAGE_CHARACTERS = 3_000


def whole_reports(articles: Sequence[Article], *, words: int) -> list[Passage]:
    """Returns the paragraphs of the articles, newest article first, within so many words.

    `articles` come most important first. Each gets its opening, and then as many as fit are given whole.
    """
    reports = list(dict.fromkeys(articles))[:MOST_REPORTS]
    shown = dict.fromkeys(reports, 0)
    left = words
    turns = [(report, min(words // 2, LONGEST_REPORT)) for report in reports[:1]]
    turns += [(report, reach) for reach in (OPENING_WORDS, LONGEST_REPORT) for report in reports]
    for report, reach in turns:
        for _, length, before in _paragraphs(report)[shown[report] :]:
            if any(shown.values()) and (length > left or before >= reach):
                break
            shown[report] += 1
            left -= length
    passages: dict[str, Passage] = {}
    for report in sorted(reports, key=_published, reverse=True):
        passages |= {amendment.text: amendment for amendment in report.amendments}
        for text, _, _ in _paragraphs(report)[: shown[report]]:
            passages.setdefault(text, passage_in(report, text))
    return list(passages.values())


def _published(article: Article) -> float:
    return article.source.published.at.timestamp() if article.source.published else 0


@lru_cache(maxsize=64)
def _paragraphs(article: Article) -> list[tuple[str, int, int]]:
    """Returns each passage's text, its words, and the words before it."""
    found, before = [], 0
    for paragraph in article.text.splitlines():
        if before >= LONGEST_REPORT:
            break
        if is_caption(paragraph) or addresses_a_model(paragraph):
            continue
        for text in _parts(paragraph):
            found.append((text, word_count(text), before))
            before += found[-1][1]
    return found


def _parts(paragraph: str) -> Iterator[str]:
    """Yields runs of whole sentences, never parting a quotation, or a sentence from the one it leans on."""
    runs: list[list[tuple[int, int]]] = []
    for start, end in sentence_spans(paragraph):
        run = paragraph[runs[-1][0][0] : start] if runs else ""
        is_open = has_half_quotation(run) or leans_back(paragraph[start:end])
        if runs and word_count(run + paragraph[start:end]) <= PASSAGE_WORDS * (2 if is_open else 1):
            runs[-1].append((start, end))
        else:
            runs.append([(start, end)])
    for spans in runs:
        text = paragraph[spans[0][0] : spans[-1][1]]
        is_furniture = all(is_boilerplate(paragraph[start:end]) for start, end in spans)
        if not is_furniture and len(text) <= LONGEST_PASSAGE_CHARACTERS:
            yield text
