"""Checks anyone's text: splits it into sentences, finds the evidence for each, and has it judged."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from newsroom.errors import UsageError
from newsroom.evidence.addresses import page_key
from newsroom.evidence.checker import Checker
from newsroom.evidence.markdown import Claim, Draft, read_draft
from newsroom.evidence.rules import overlap
from newsroom.evidence.source_index import SourceIndex
from newsroom.records import Article, Checked, Sentence
from newsroom.text import one_line, printable

MAX_DRAFT_CHARACTERS = 500_000
MAX_SOURCE_CHARACTERS = 10_000_000
MAX_SENTENCE_CHARACTERS = 3_000
# A heading this short, such as "What comes next", is a label rather than a claim.
LABEL_WORDS = 3
LEAST_OVERLAP = 0.25
_FILE = "file://"


def check_draft(draft: str, articles: Sequence[Article], checker: Checker) -> Checked:
    if sum(len(article.text) for article in articles) > MAX_SOURCE_CHARACTERS:
        raise UsageError(
            f"The sources are over {MAX_SOURCE_CHARACTERS:,} characters long.", hint="Check against fewer."
        )
    claims = [claim for claim in _read(draft).claims if not _is_a_label(claim)]
    if not claims:
        raise UsageError("The draft has no sentences to check.")
    index = SourceIndex(articles)
    sources = _sources_of((link for claim in claims for link in claim.links), articles)
    sentences = []
    for claim in claims:
        linked = [sources[link] for link in claim.links if link in sources]
        evidence = index.evidence(claim.text, linked)
        sentences.append(Sentence(claim.text, evidence, opens_paragraph=claim.opens_paragraph))
    checked = checker.check(sentences, cited=False)
    return replace(checked, sentences=tuple(map(_explained, checked.sentences)))


def draft_links(draft: str) -> list[str]:
    """The web pages that the draft cites. A draft may be a stranger's, so it cannot name local files."""
    return [link for link in _read(draft).links if link.startswith("http")]


def missing_files(draft: str, articles: Sequence[Article] = ()) -> list[str]:
    """The paths of the local files that the draft cites and that are not among the articles. Opens none."""
    cited = [link for link in _read(draft).links if link.startswith(_FILE)]
    found = _sources_of(cited, articles)
    return [one_line(printable(unquote(link.removeprefix(_FILE)))) for link in cited if link not in found]


def _sources_of(links: Iterable[str], articles: Sequence[Article]) -> dict[str, str]:
    """The source that each link leads to. A file that has moved is known by its name, if no other has it."""
    pages = {page_key(url): a.source.url for a in articles for url in (a.canonical, a.source.url) if url}
    found = {link: pages.get(page_key(link)) for link in links}
    unclaimed = {a.source.url for a in articles if a.source.url.startswith(_FILE)}.difference(found.values())
    namesakes = Counter(map(_file_name, unclaimed))
    moved = {name: url for url in unclaimed if namesakes[name := _file_name(url)] == 1}
    found |= {
        link: moved.get(_file_name(link)) for link in found if link.startswith(_FILE) and not found[link]
    }
    return {link: url for link, url in found.items() if url}


def _file_name(url: str) -> str:
    return unquote(url.rpartition("/")[2])


def _read(draft: str) -> Draft:
    if len(draft) > MAX_DRAFT_CHARACTERS:
        raise UsageError(
            f"The draft is over {MAX_DRAFT_CHARACTERS:,} characters long.", hint="Check it in parts."
        )
    read = read_draft(draft)
    if any(len(claim.text) > MAX_SENTENCE_CHARACTERS for claim in read.claims):
        raise UsageError(f"The draft has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters.")
    return read


def _is_a_label(claim: Claim) -> bool:
    return claim.heading and len(claim.text.split()) <= LABEL_WORDS and not any(map(str.isdigit, claim.text))


def _explained(sentence: Sentence) -> Sentence:
    """A writer cites passages on purpose, but these were only the nearest, and may be far off."""
    if not sentence.citations:
        return replace(sentence, reason="Nothing in the sources bears on it.")
    if sentence.verdict != "no_mismatch":
        return sentence
    if overlap(sentence.text, sentence.citations) < LEAST_OVERLAP:
        return replace(sentence, verdict="unsupported", reason="The sources say almost nothing of this.")
    return replace(sentence, reason="The rules found no fault, but its meaning was not checked.")
