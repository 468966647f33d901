"""The check that always runs. It rejects what is certainly wrong, and notes its doubts for a judge."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from newsroom.checking.dates import date_findings, implied_years
from newsroom.checking.names import name_findings
from newsroom.checking.negation import negation_fault
from newsroom.checking.quantities import figure_findings, gives
from newsroom.checking.quotes import own_words, quote_findings
from newsroom.checking.tables import cells_in, misplaced_figures, with_units
from newsroom.language.datelines import preamble_length
from newsroom.language.dates import relative_day, with_days_in_digits, without_dates
from newsroom.language.figures import figures, without_figures
from newsroom.language.injection import addresses_a_model
from newsroom.language.links import bare_link, links, without_links
from newsroom.language.sentences import quotations, sentence_spans
from newsroom.language.words import is_unspaced, stem, terms, tokens, words
from newsroom.records import Finding, Passage, Sentence
from newsroom.text import one_line

COPIED_WORDS = 15
_EXCERPT = re.compile(r"(?:(?P<credit>[^“„«「]{1,160}?) ?[:：] ?)?[“„«「] ?(?P<words>.+?) ?[”“»」]")
_PLAIN_MARKS = str.maketrans('“”„"‘’‚–—', "'''''''--")
# Below this share of words in common with its passages, a sentence may be about something else.
LEAST_OVERLAP = 0.3
# Of a copied run. The rest may be names and titles, which no writer can put otherwise.
LEAST_PLAIN_WORDS = 9


def check_rules(sentence: Sentence) -> Sentence:
    """Only a sentence that is its passage's own, word for word, is "supported" by the rules."""
    return _ruled(sentence, title_case=_is_title_case(sentence.text))


def check_headline(headline: str, passages: Sequence[Passage]) -> Sentence:
    return _ruled(Sentence(headline, tuple(passages)), title_case=_is_title_case(headline, least=2))


def unanchored_time(sentence: Sentence) -> str:
    """The reason, or "", why a writer's own "today" or "yesterday" would mislead a later reader."""
    word = "" if sentence.excerpt else relative_day(own_words(sentence.text))
    return f"“{word}” will mislead a later reader: name the day." if word else ""


def copied_run(sentence: Sentence, passages: Sequence[Passage]) -> str:
    """The first `COPIED_WORDS` or more words in a row that are a passage's but are not quoted."""
    for stretch in own_words(sentence.text).split("~"):
        unspaced = is_unspaced(stretch)
        # Without spaces, `words` gives one pair for each character, and a word is about two.
        said, size = words(stretch), COPIED_WORDS * (2 if unspaced else 1)
        if len(said) < size:
            continue
        given = {run for passage in passages for run in _runs(words(passage.text), size)}
        plain = [not token[0].isupper() for token in tokens(stretch)]
        copied = [run in given for run in _runs(said, size)] + [False]
        for start in range(len(copied) - 1):
            if copied[start] and sum(plain[start : start + size]) >= LEAST_PLAIN_WORDS:
                run = said[start : copied.index(False, start) + size - 1]
                return "".join(pair[0] for pair in run) + run[-1][1:] if unspaced else " ".join(run)
    return ""


def overlap(text: str, passages: Sequence[Passage]) -> float:
    """The share of its content words and figures that its passages have, however a figure is spelled."""
    own, numbers = set(terms(without_figures(with_units(text)))), figures(with_units(text))
    given = (terms(f"{p.text} {p.source.outlet} {p.source.credit}") for p in passages)
    lacking = len(own.difference(*given)) + sum(
        not any(gives(with_units(p.text), f) for p in passages) for f in numbers
    )
    return 1 - lacking / (len(own) + len(numbers)) if own or numbers else 0.0


def _ruled(sentence: Sentence, *, title_case: bool) -> Sentence:
    text = one_line(sentence.text)
    passages = [passage for passage in sentence.citations if not addresses_a_model(passage.text)]
    if not sentence.citations:
        reason = "It cites no passage."
    elif not passages or addresses_a_model(text):
        reason = "It rests on text that gives orders to a model, which is no evidence."
    elif not words(text):
        reason = "It says nothing."
    elif any(_is_verbatim(text, passage.text) or _is_an_excerpt(text, passage) for passage in passages):
        return replace(sentence, verdict="supported", reason="The source's own words.", doubts=())
    else:
        found = tuple(dict.fromkeys(findings(text, passages, title_case=title_case)))
        if not (reason := next((one.reason for one in found if one.kind == "wrong"), "")):
            return replace(sentence, verdict="no_mismatch", reason="", doubts=found)
    return replace(sentence, verdict="unsupported", reason=reason, doubts=())


def findings(text: str, passages: Sequence[Passage], *, title_case: bool) -> Iterator[Finding]:
    texts = [one_line(passage.text) for passage in passages]
    credits = list(dict.fromkeys(name for p in passages for name in (p.source.outlet, p.source.credit)))
    allowed = {bare_link(link) for given in (*texts, *credits) for link in links(given)}
    for link in links(text):
        if bare_link(link) not in allowed:
            yield Finding("wrong", f"The passages do not give the address {link}.")
    plain = without_dates(with_days_in_digits(without_links(text)))
    yield from quote_findings(text, passages)
    yield from date_findings(text, passages)
    measured = list(map(with_units, texts))
    yield from (finding for finding, _ in misplaced_figures(with_units(without_links(text)), measured))
    yield from figure_findings(with_units(_without(plain, credits)), measured, years=implied_years(passages))
    # The capital of a column's heading shows no name.
    values = "; ".join(cell.value for cell in cells_in(plain))
    yield from name_findings(values or plain, passages, title_case=title_case)
    if reason := negation_fault(text, texts):
        yield Finding("conflict", reason)


def _without(text: str, outlets: Sequence[str]) -> str:
    """The 24 of "France 24" is no figure."""
    for outlet in outlets:
        text = text.replace(outlet, "~") if any(map(str.isalpha, outlet)) else text
    return text


def _is_verbatim(text: str, passage: str) -> bool:
    """Whole sentences only, and none from inside a quotation: a fragment can lose a "not" or a speaker."""
    passage = one_line(passage)
    wanted, plain = text.translate(_PLAIN_MARKS).rstrip("."), passage.translate(_PLAIN_MARKS)
    if (start := plain.find(wanted)) < 0:
        return False
    end, spans = start + len(wanted), sentence_spans(passage)
    return (
        any(start == first for first, _ in spans)
        and any(plain[end:last] in ("", ".") and last >= end for _, last in spans)
        and not any(first < start < last for first, last in quotations(passage))
    )


def _is_an_excerpt(text: str, passage: Passage) -> bool:
    """The source's sentence in quotation marks, after nothing but that source's own outlet and date."""
    if not (excerpt := _EXCERPT.fullmatch(text)):
        return False
    source, credit = passage.source, excerpt["credit"] or ""
    rest = without_dates(credit.replace(source.credit, "").replace(source.outlet, ""))
    if set(words(rest)) - {"via", "undated"} or any(date_findings(credit, [Passage(source, "")])):
        return False
    said = one_line(passage.text)
    return any(
        _is_verbatim(excerpt["words"], own) for own in (said, said[preamble_length(said, at_top=True) :])
    )


def _is_title_case(text: str, least: int = 4) -> bool:
    long_words = re.findall(r"\b[^\W\d]{4,}", text)
    return len(long_words) >= least and not any(word.islower() and stem(word) for word in long_words)


def _runs(found: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(found[start : start + size]) for start in range(len(found) - size + 1)]
