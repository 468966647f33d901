"""Checks anyone's text: splits it into sentences, finds the evidence for each, and has it judged."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from newsroom.checking.checker import Checker
from newsroom.checking.claims import Claim, ParsedDraft, read_draft
from newsroom.checking.rules import overlap
from newsroom.checking.source_index import SourceIndex
from newsroom.errors import UsageError
from newsroom.gather.outlets import page_key
from newsroom.language.words import stem_list, terms
from newsroom.publish.labels import is_own_line
from newsroom.records import Article, Checked, LeftOut, Sentence
from newsroom.text import one_line, printable, redact

MAX_DRAFT_CHARACTERS = 500_000
MAX_SOURCE_CHARACTERS = 10_000_000
MAX_SENTENCE_CHARACTERS = 3_000
LABEL_WORDS = 4
_SECTION_NAMES = stem_list("drafts_section_names")
LEAST_OVERLAP = 0.25
_FILE = "file://"


def check_draft(draft: str, articles: Sequence[Article], checker: Checker, *, plain: bool = False) -> Checked:
    """`plain` is for a text file, in which nothing is code or markup."""
    if sum(len(article.text) for article in articles) > MAX_SOURCE_CHARACTERS:
        raise UsageError(
            f"The sources are over {MAX_SOURCE_CHARACTERS:,} characters long.", hint="Check against fewer."
        )
    read = _read(draft, plain=plain)
    labels = [claim for claim in read.claims if claim.heading and _is_a_label(claim, read, articles)]
    claims = [claim for claim in read.claims if claim not in labels]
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
    left_out = [*read.left_out, *(LeftOut(label.line, "a label", label.text) for label in labels)]
    unclosed = f"The code fence on line {read.open_fence} is never closed. Close it, or remove it."
    return replace(
        checked,
        sentences=tuple(map(_explained, checked.sentences)),
        gaps=(unclosed, *checked.gaps) if read.open_fence else checked.gaps,
        left_out=tuple(sorted(left_out, key=lambda part: part.line)),
        whole=not read.open_fence,
    )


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
    found = {
        link: pages.get(page_key(redact(link))) or pages.get(page_key(redact(link.partition("#")[0])))
        for link in links
    }
    unclaimed = {a.source.url for a in articles if a.source.url.startswith(_FILE)}.difference(found.values())
    namesakes = Counter(map(_file_name, unclaimed))
    moved = {name: url for url in unclaimed if namesakes[name := _file_name(url)] == 1}
    found |= {
        link: moved.get(_file_name(link)) for link in found if link.startswith(_FILE) and not found[link]
    }
    return {link: url for link, url in found.items() if url}


def _file_name(url: str) -> str:
    return unquote(url.rpartition("/")[2])


def _read(draft: str, *, plain: bool = False) -> ParsedDraft:
    if len(draft) > MAX_DRAFT_CHARACTERS:
        raise UsageError(
            f"The draft is over {MAX_DRAFT_CHARACTERS:,} characters long.", hint="Check it in parts."
        )
    read = read_draft(draft, plain=plain)
    if any(len(claim.text) > MAX_SENTENCE_CHARACTERS for claim in read.claims):
        raise UsageError(f"The draft has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters.")
    return read


def _is_a_label(heading: Claim, draft: ParsedDraft, articles: Sequence[Article]) -> bool:
    """Such as "What comes next", "Port Avalon" or an edition's topic. "Mayor resigns" is a claim."""
    text = heading.text
    if heading is draft.claims[0] and any(
        part.line == heading.line + 2 and is_own_line(part.text) and ":" in part.text
        for part in draft.left_out
    ):
        return not any(map(str.isdigit, text)) and len(text.split()) <= LABEL_WORDS
    if len(text.split()) > LABEL_WORDS or any(map(str.isdigit, text)):
        return False
    is_a_name = text.istitle() and any(f" {text}" in article.text for article in articles)
    return is_a_name or len(set(terms(text)) - _SECTION_NAMES) < 2 or bool(re.match(r"(?i)what\b", text))


def _explained(sentence: Sentence) -> Sentence:
    """A writer cites passages on purpose, but these were only the nearest, and may be far off."""
    if not sentence.citations:
        return replace(sentence, reason="Nothing in the sources bears on it.")
    if sentence.verdict != "no_mismatch":
        return sentence
    if overlap(sentence.text, sentence.citations) < LEAST_OVERLAP:
        return replace(sentence, verdict="unsupported", reason="The sources say almost nothing of this.")
    return replace(sentence, reason="The rules found no fault, but its meaning was not checked.")
