"""Makes a page's markup say only what its reader sees."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.html_tables import drop_unseen

# An element that holds more of the page's paragraphs than this is the article, waiting for a script.
ARTICLE_SHARE = 0.5
LEAST_PARAGRAPHS = 3

_NEVER_READ = ("del", "s", "strike", "template", "rt", "rp")
_UNSEEN_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|text-decoration(?:-line)?\s*:[^;}]*line-through|(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|(?:opacity|font-size)\s*:\s*0(?:\.0+)?(?:px|pt|r?em|%)?\s*(?:[;!}]|$))",
    re.I,
)
_NO_FONT_SIZE = re.compile(r"font-size\s*:\s*0(?![.\d])", re.I)
_SETS_A_FONT_SIZE = XPath("boolean(.//*[contains(@style, 'font-size')])")
_UNSEEN_CLASSES = frozenset({"hidden", "d-none", "is-hidden", "hide", "line-through", "strikethrough"})
# "hidden md:block" and "d-none d-lg-block" show on a wider screen.
_SHOWN_WHEN_WIDE = re.compile(r"(?::|\bd-\w\w-)(?:block|inline|flex|grid|table)")
_AT_RULE = re.compile(r"@[^{};]*\{(?:[^{}]|\{[^{}]*\})*+\}|/\*.*?\*/", re.S)
_ONE_NAME = re.compile(r"[a-z]*([.#][\w-]+)")
_STYLED = XPath("descendant-or-self::*[@style or @hidden or @class or @id]")
_SHEETS = XPath(".//style[not(@media) and not(ancestor::noscript)]/text()", smart_strings=False)
_PLAIN = "0123456789+-−()"
_RAISED = str.maketrans(_PLAIN + "abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|[eo]|ers?|re|è?me|nde?", re.I)
_NOTE_MARK = re.compile(r"[\[(]?\d{1,3}(?:[,–-] ?\d{1,3})*[\])]?|[\[(]\w[\w ]{0,20}[\])]|[*†‡]+|[a-z]")


def keep_visible(tree: HtmlElement) -> None:
    """Drops struck and hidden text and footnote marks, and keeps raised digits apart from the others."""
    hidden_names = _hidden_by_sheets(tree)
    for element in [*tree.iter(*_NEVER_READ), *(e for e in _STYLED(tree) if _is_hidden(e, hidden_names))]:
        if element.getparent() is not None and not _holds_the_article(element, tree):
            drop_unseen(element)
    # Inner ones first, since making one plain removes what is inside it.
    for element in reversed(list(tree.iter("sup", "sub"))):
        text = _as_seen(element)
        element.clear(keep_tail=True)
        element.text = text
        element.drop_tag()


def _hidden_by_sheets(tree: HtmlElement) -> frozenset[str]:
    """The classes and ids, as ".name" and "#name", whose last plain rule in the page hides them."""
    hidden: dict[str, bool] = {}
    for sheet in filter(_UNSEEN_STYLE.search, _SHEETS(tree)):
        for rule in _AT_RULE.sub("", sheet).split("}"):
            selectors, _, style = rule.rpartition("{")
            if (unseen := bool(_UNSEEN_STYLE.search(style))) or "display" in style:
                names = (_ONE_NAME.fullmatch(selector.strip()) for selector in selectors.split(","))
                hidden |= {name[1]: unseen for name in names if name}
    return frozenset(name for name, unseen in hidden.items() if unseen)


def _is_hidden(element: HtmlElement, hidden_names: frozenset[str]) -> bool:
    style = element.get("style", "")
    # Mail templates give a wrapper no font size, to close the gaps between boxes that set their own.
    if _NO_FONT_SIZE.search(style) and _SETS_A_FONT_SIZE(element):
        style = _NO_FONT_SIZE.sub("", style)
    if element.get("hidden") not in (None, "until-found") or _UNSEEN_STYLE.search(style):
        return True
    classes = element.get("class", "")
    names = [f"#{element.get('id')}", *(f".{name}" for name in classes.split())] if hidden_names else []
    named = not (_UNSEEN_CLASSES.isdisjoint(classes.split()) and hidden_names.isdisjoint(names))
    # Scripts add and remove classes, so one that hides a run of paragraphs is not believed.
    return named and not _SHOWN_WHEN_WIDE.search(classes) and len(element.findall(".//p")) < LEAST_PARAGRAPHS


def _holds_the_article(element: HtmlElement, tree: HtmlElement) -> bool:
    if element.tag in ("head", "body"):
        return True
    own = [len(paragraph.text_content()) for paragraph in element.iter("p")]
    if element.tag in _NEVER_READ or len(own) < LEAST_PARAGRAPHS:
        return False
    return sum(own) > ARTICLE_SHARE * sum(len(paragraph.text_content()) for paragraph in tree.iter("p"))


def _as_seen(element: HtmlElement) -> str:
    text, previous = element.text_content().strip(), element.getprevious()
    before = (
        element.getparent().text if previous is None else previous.tail or previous.text_content()
    ) or ""
    after_digit = before[-1:].isdigit()
    if element.tag == "sub":
        return str(text.translate(_LOWERED) if after_digit else element.text_content())
    linked = element.find(".//a") is not None or element.getparent().tag == "a"
    if _NOTE_MARK.fullmatch(text) and (linked or text[0] in "[*†‡" or before.endswith((*".,;:!?”", '"'))):
        return ""
    if _ORDINAL_ENDING.fullmatch(text) or not (after_digit or text[:1] in _PLAIN):
        return str(element.text_content())
    return str(text.translate(_RAISED))
