"""The rules for ads. The sponsor's text is an ad's only evidence."""

import re
from collections.abc import Sequence

from newsroom.checking.dates import date_findings
from newsroom.checking.names import missing_names
from newsroom.checking.quotes import holds_quote, quoted_spans
from newsroom.language.dates import without_dates
from newsroom.language.figures import figures, same_value
from newsroom.language.injection import addresses_a_model
from newsroom.language.links import links, without_links
from newsroom.language.names import name_forms, names, read_words
from newsroom.language.numerals import MONEY
from newsroom.language.words import terms
from newsroom.records import Passage, Source

_GRIM = re.compile(
    r"\b(?:dead(?:ly|liest)?|deaths?|die[sd]|dying|kill(?:s|ed|ings?|er)?|fatal(?:ly|ity|ities)?|murder\w*|"
    r"massacres?|casualt(?:y|ies)|victims?|funerals?|suicides?|shootings?|gunm[ae]n|stabb\w+|bombings?|"
    r"air ?strikes?|terror\w*|hostages?|genocide|wounded|drown\w+|disasters?|traged(?:y|ies)|catastroph\w+|"
    r"earthquakes?|quakes?|tsunamis?|hurricanes?|typhoons?|tornado(?:es)?|wildfires?|flood(?:s|ing|waters)|"
    r"famine|pandemic|epidemic|outbreaks?|(?:plane|train|bus|car|helicopter) crash\w*|"
    r"tote[nr]?|getötet|erdbeben|morts?|tuée?s?|séisme|muert[oae]s?|terremoto|morti)\b|死亡|死者|遇难|地震",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"\b(?:(?<!-)(?<!feel )free|discount\w*|on sale|sale ends|coupons?|vouchers?|promo\w*|half.price|"
    r"cash ?back|money.back|refund\w*|guarantee\w*|warranty|trial|limited.time|special offer|giveaway|"
    r"bonus|prizes?|lowest price|cheapest|while (?:stocks?|supplies) lasts?|no (?:cost|fees?|charge)|"
    r"today only)\b",
    re.IGNORECASE,
)
_ENDORSEMENT = re.compile(
    r"\b(?:(?:recommended|trusted|loved|used|chosen|backed) by|endors\w+|approved|certified|award\w*|"
    r"best.?sell\w+|(?:top|highest|best).rated|five.star|number one|as seen (?:on|in)|proven|clinically|"
    r"voted|(?:experts?|doctors?|critics|customers|readers) (?:agree|say|recommend|love|swear)|"
    r"(?:thousands|millions) of (?:\w+ )?(?:readers|customers|users|people|subscribers))\b|#1\b",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(?i:\b(?:code|coupon|voucher)\b:? ?)[\"“']?([A-Z0-9][A-Z0-9_-]{2,}|[A-Za-z]+\d\w*)\b"
    r"|\b([A-Z]{3,}-?\d[A-Z0-9]*)\b"
)


def ad_fault(text: str, *, sponsor: str, news: Sequence[str]) -> str:
    """Why the ad may not run, or ""."""
    if not terms(text) or addresses_a_model(text):
        return "It is not an ad."
    return (
        _lost_term(text, sponsor)
        or _invented_term(text, sponsor)
        or _invented_wording(text, sponsor)
        or _borrowed_name(text, sponsor, news)
    )


def is_grim(news: Sequence[str]) -> bool:
    return any(_GRIM.search(text) for text in news)


def _terms_of_sale(text: str) -> dict[str, str]:
    """Each link, code and price as written, and which of those it is."""
    plain = without_links(text)
    prices = [plain[f.start : f.end] for f in figures(plain) if f.unit in (*MONEY, "%", "lb", "cents")]
    codes = [match[1] or match[2] for match in _CODE.finditer(plain)]
    kinds = {"link": links(text), "code": codes, "price": prices}
    return {term: kind for kind, found in kinds.items() for term in found}


def _lost_term(text: str, sponsor: str) -> str:
    kept = _terms_of_sale(text)
    for term, kind in _terms_of_sale(sponsor).items():
        if term not in kept and not (kind == "code" and term in re.findall(r"[\w-]+", text)):
            return f"It must give the sponsor's {kind} exactly: {term}"
    return ""


def _invented_term(text: str, sponsor: str) -> str:
    given = _terms_of_sale(sponsor)
    for term, kind in _terms_of_sale(text).items():
        if term not in given and not (kind == "code" and term in re.findall(r"[\w-]+", sponsor)):
            return f"It invents a {kind}: {term}"
    if any(date_findings(text, [Passage(Source("", "", ""), sponsor)])):
        return "It invents a date."
    plain, offered = without_dates(without_links(text)), figures(sponsor)
    for figure in figures(plain):
        is_a_turn_of_phrase = figure.spelled and figure.value <= 2 and not figure.unit
        if not is_a_turn_of_phrase and not any(same_value(figure, other) for other in offered):
            return f"It invents a figure: {plain[figure.start : figure.end]}"
    return ""


def _invented_wording(text: str, sponsor: str) -> str:
    given = set(terms(sponsor))
    faults = {"invents an offer": _OFFER, "invents an endorsement": _ENDORSEMENT, "plays on a tragedy": _GRIM}
    for fault, pattern in faults.items():
        for match in pattern.finditer(without_links(text)):
            if not set(terms(match[0])) <= given:
                return f"It {fault}: “{match[0]}”."
    for start, end in quoted_spans(text):
        quote = text[start + 1 : end - 1]
        if len(quote.split()) > 2 and quote != text[1:-1] and not holds_quote(sponsor, quote):
            return "It invents a quotation."
    return ""


def _borrowed_name(text: str, sponsor: str, news: Sequence[str]) -> str:
    ordinary = {word.key for line in news for word in read_words(line) if not word.capital}
    in_the_news = {name.casefold() for line in news for name in names(without_dates(line))} - ordinary
    own, plain = name_forms(sponsor), without_dates(without_links(text))
    for word in read_words(plain):
        if word.capital and word.text.casefold() in in_the_news and word.key not in own:
            return f"It borrows a name from the news: {word.text}."
    # Ads open their sentences with any word at all, so only a capital inside one shows a name.
    inside = {word.text for word in read_words(plain) if not word.opens}
    for name in missing_names(plain, [sponsor, "Newsroom"]):
        if name in inside and name in names(plain):
            return f"It names {name}, which the sponsor does not."
    return ""
