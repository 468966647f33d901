"""Checks anyone's text: splits it into sentences, finds the evidence for each, and has it judged."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from urllib.parse import unquote

from newsroom.checking.checker import Checker
from newsroom.checking.claims import NOTICE, Claim, ParsedDraft, read_draft
from newsroom.checking.contradictions import closest, contradiction
from newsroom.checking.mastheads import has_an_issue_number, is_a_dateline, is_a_label, without_masthead
from newsroom.checking.opinions import statement_in
from newsroom.checking.own_editions import as_markdown, has_stories, is_an_edition, with_plain_credit
from newsroom.checking.positions import Position, locate, tidied, unread_lines
from newsroom.checking.rules import check_rules, overlap
from newsroom.checking.source_index import SourceIndex
from newsroom.checking.tables import restates_a_row
from newsroom.checking.translations import as_a_translation, with_nearest_passages
from newsroom.checking.vocabulary import names_only_a_person, word_findings
from newsroom.errors import UsageError
from newsroom.gather.outlets import page_key
from newsroom.language.boilerplate import is_personal
from newsroom.language.datelines import dateline
from newsroom.language.identify import language_of
from newsroom.publish.own_wording import is_own_line, without_translation_marks
from newsroom.records import Article, Checked, CheckedDraft, DraftSentence, LeftOut, Sentence
from newsroom.text import one_line, printable, redact

MAX_DRAFT_CHARACTERS = 500_000
MAX_SOURCE_CHARACTERS = 10_000_000
MAX_SENTENCE_CHARACTERS = 3_000
TOPIC_WORDS = 4
LEAST_OVERLAP = 0.25
_GREETINGS = ("welcome to", "back to", "reading", "subscribe to", "edition of", "issue of")
_FILE = "file://"
_PLAIN_SUFFIXES = (".txt", ".text")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_OPENING = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)


def check_draft(draft: str, articles: Sequence[Article], checker: Checker, *, name: str = "") -> CheckedDraft:
    """Returns a verdict on each sentence, and lists every line that has none.

    `name` is the draft's file name, whose suffix tells plain text and HTML from Markdown.
    """
    if sum(len(article.text) for article in articles) > MAX_SOURCE_CHARACTERS:
        raise UsageError(
            f"The sources are over {MAX_SOURCE_CHARACTERS:,} characters long.", hint="Check against fewer."
        )
    read, draft = _read(draft, name, [article.source.title for article in articles]), tidied(draft)
    positions = list(locate(draft, read.claims, plain=name.lower().endswith(_PLAIN_SUFFIXES)))
    placed, asked, left_out = [], [], list(read.left_out)
    for claim, position in checker.unless_stopped(zip(read.claims, positions, strict=True)):
        if text := _to_check(claim, read, articles):
            placed.append((claim, position))
            asked.append(replace(claim, text=text))
        else:
            left_out.append(LeftOut(position.line, "a label", claim.text))
    if not placed:
        raise UsageError("The draft has no sentences to check.")
    left_out += list(unread_lines(draft, positions, left_out))
    ours = is_an_edition(draft) or without_translation_marks(draft) != draft
    translated = _translated_from(asked, articles) if ours else {}
    checked = _judged(asked, articles, checker, translated, ours=is_an_edition(draft))
    unclosed = f"The code fence on line {read.open_fence} is never closed. Close it, or remove it."
    explained = (
        with_nearest_passages(sentence) if claim in translated else _explained(sentence)
        for sentence, claim in zip(checked.sentences, asked, strict=True)
    )
    judged = checker.unless_stopped(zip(checked.sentences, explained, placed, strict=True))
    return CheckedDraft(
        tuple(_reported(one, told, *where) for one, told, where in judged),
        checked.layers,
        checked.trusted,
        gaps=(unclosed, *checked.gaps) if read.open_fence else checked.gaps,
        left_out=tuple(sorted(left_out, key=lambda part: (part.line, part.text))),
        whole=not read.open_fence,
        draft=draft,
        name=name,
    )


def _to_check(claim: Claim, draft: ParsedDraft, articles: Sequence[Article]) -> str:
    """Returns the claim's text without any masthead or dateline, or "" if it is only a label."""
    text, is_first = claim.text, claim is draft.claims[0]
    stands_alone = claim.kind == "paragraph" and claim.opens_paragraph and text.rstrip(":")[-1:].isalnum()
    if not stands_alone and claim.kind not in ("heading", "title"):
        opening = dateline(text) if claim.opens_paragraph and claim.kind == "paragraph" else ""
        return text.removeprefix(opening).strip() if is_a_dateline(opening) else text
    if is_first and _is_an_editions_title(claim, draft):
        return ""
    if is_first or not stands_alone:
        is_numbered = is_first and any(
            p.why == NOTICE and has_an_issue_number(p.text) for p in draft.left_out
        )
        is_greeted = is_first and any(
            f"{word} {text}".lower() in one.text.lower() for one in draft.claims for word in _GREETINGS
        )
        text = without_masthead(text, is_known=is_numbered or is_greeted)
    is_idle = claim.kind != "paragraph" and not statement_in(text, heading=True)
    return "" if is_idle or is_a_label(text, [article.text for article in articles]) else text


def _is_an_editions_title(heading: Claim, draft: ParsedDraft) -> bool:
    """Says whether it is the topic or name over one of our editions. A feature's title is a claim."""
    if not any(p.line == heading.line + 2 and is_own_line(p.text) and ":" in p.text for p in draft.left_out):
        return False
    is_short = not any(map(str.isdigit, heading.text)) and len(heading.text.split()) <= TOPIC_WORDS
    return is_short or has_stories(draft.left_out)


def _translated_from(claims: Sequence[Claim], articles: Sequence[Article]) -> dict[Claim, list[Article]]:
    """Returns the pages behind each claim that is in another language than they are."""
    usual = language_of(" ".join(claim.text for claim in claims))
    sources = _sources_of((link for claim in claims for link in claim.links), articles)
    languages = {article.source.url: language_of(article.text) for article in articles}
    found, urls = {}, set[str]()
    for claim in reversed(claims):
        # A headline cites nothing, and rests on what the sentence under it cites.
        urls = {sources[link] for link in claim.links if link in sources} or urls
        own = language_of(claim.text) or usual
        if own and any(languages[url] not in ("", own, usual) for url in urls):
            found[claim] = [article for article in articles if article.source.url in urls]
    return found


def _judged(
    claims: Sequence[Claim],
    articles: Sequence[Article],
    checker: Checker,
    translated: Mapping[Claim, Sequence[Article]],
    *,
    ours: bool,
) -> Checked:
    """Returns a verdict for each claim, in order. What claims nothing never costs a call to the judge."""
    sources = _sources_of((link for claim in claims for link in claim.links), articles)
    cited = [[sources[link] for link in claim.links if link in sources] for claim in claims]
    # A block quotation is someone else's words, and a cell is data.
    stated = [
        one.text if one.kind in ("quote", "cell") else statement_in(one.text, heading=one.kind == "heading")
        for one in checker.unless_stopped(claims)
    ]
    asked = list(zip(claims, stated, cited, strict=True))
    index = SourceIndex(articles, [(text, urls) for one, said, urls in asked for text in {one.text, said}])
    ruled = []
    for claim, statement, urls in checker.unless_stopped(asked):
        text = with_plain_credit(claim.text) if ours else claim.text
        sentence = check_rules(Sentence(text, index.evidence(claim.text, urls)))
        if sentence.verdict != "supported" and claim in translated:
            sentence = as_a_translation(text, sentence.citations, translated[claim])
        elif sentence.verdict != "supported" and statement != claim.text:
            sentence = _as_a_remark(claim.text, Sentence(statement, index.evidence(statement, urls)))
        elif sentence.verdict == "no_mismatch":
            sentence = _with_words_weighed(sentence, is_a_remark=is_personal(claim.text))
        ruled.append(sentence)
    return checker.read(ruled, cited=False)


def _as_a_remark(text: str, statement: Sentence) -> Sentence:
    """Returns the rules' verdict on what a remark says or takes for granted."""
    if not statement.text:
        return Sentence(text, verdict="not_a_claim", reason="It says nothing that a source could confirm.")
    if names_only_a_person(statement.text, statement.citations):
        return replace(statement, verdict="supported", reason="An opinion of someone whom the sources name.")
    ruled = check_rules(statement)
    return _with_words_weighed(ruled, is_a_remark=True) if ruled.verdict == "no_mismatch" else ruled


def _with_words_weighed(sentence: Sentence, *, is_a_remark: bool) -> Sentence:
    """Supports a reworded sentence that only restates a table's row, and doubts one of unfamiliar words."""
    if not sentence.doubts and restates_a_row(sentence.text, [one.text for one in sentence.citations]):
        return replace(sentence, verdict="supported", reason="A table in the sources gives it.")
    found = word_findings(sentence.text, sentence.citations, is_a_remark=is_a_remark)
    return replace(sentence, doubts=(*sentence.doubts, *found))


def _reported(sentence: Sentence, told: Sentence, claim: Claim, position: Position) -> DraftSentence:
    failed = told.verdict == "unsupported"
    against = contradiction(told.text, told.citations) if failed else None
    written = replace(told, text=claim.text, opens_paragraph=claim.opens_paragraph)
    return DraftSentence(
        **{field.name: getattr(written, field.name) for field in fields(Sentence)},
        **position._asdict(),
        closest=against or closest(told.text, told.citations),
        contradicted=against is not None,
        doubted=told.verdict == "no_mismatch" and bool(sentence.reason),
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


def _read(draft: str, name: str = "", titles: Sequence[str] = ()) -> ParsedDraft:
    if len(draft) > MAX_DRAFT_CHARACTERS:
        raise UsageError(
            f"The draft is over {MAX_DRAFT_CHARACTERS:,} characters long.", hint="Check it in parts."
        )
    text = tidied(draft)
    text, ads = as_markdown(text) if is_an_edition(text) else (text, [])
    plain = name.lower().endswith(_PLAIN_SUFFIXES)
    html = name.lower().endswith(_HTML_SUFFIXES) or (not plain and _HTML_OPENING.match(text) is not None)
    read = read_draft(text, plain=plain, html=html, titles=[title for title in titles if title])
    if any(len(claim.text) > MAX_SENTENCE_CHARACTERS for claim in read.claims):
        raise UsageError(f"The draft has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters.")
    return replace(read, left_out=(*read.left_out, *ads))


def _explained(sentence: Sentence) -> Sentence:
    """A writer cites passages on purpose, but these were only the nearest, and may be far off."""
    if sentence.verdict in ("supported", "not_a_claim"):
        return sentence
    if not sentence.citations:
        return replace(sentence, reason="Nothing in the sources bears on it.")
    names_its_fault = sentence.verdict == "unsupported" and any(map(str.isdigit, sentence.reason))
    if not names_its_fault and overlap(sentence.text, sentence.citations) < LEAST_OVERLAP:
        return replace(sentence, verdict="unsupported", reason="The sources say almost nothing of this.")
    unread = "The rules found no fault, but its meaning was not checked."
    return replace(sentence, reason=sentence.reason or unread)
