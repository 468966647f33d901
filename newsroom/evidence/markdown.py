"""Reads a draft, plain or Markdown, as the sentences that it claims and the links that each one cites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from newsroom.evidence.sentences import split_sentences
from newsroom.text import printable

_TARGET = r"<[^<>\n]{1,2000}>|(?:[^\s()\\]|\\\S|\([^\s()]{0,200}\)){1,2000}"
_LABEL = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,40}\]){0,500}"
_ADDRESS = r"(?:https?|file)://(?:[^\s<>`\"“”\[\]()]|\([^\s()]{0,200}\)){1,2000}(?<![.,;:!?*_])"
_INLINE = re.compile(
    rf"""\\(?P<escaped>[^\w\s])
      |(?P<image>!)?\[(?P<label>{_LABEL})\]\((?P<target>{_TARGET})(?:\ "(?:[^"\\]|\\.){{0,2000}}")?\)
      |\[\^?(?P<marks>\d{{1,4}}(?:,\ ?\d{{1,4}}){{0,20}}|(?<=\^)[\w-]{{1,40}})\]
      |\[(?P<text>[^\[\]]{{1,300}})\](?:\[(?P<reference>[^\[\]]{{0,60}})\])?
      |<?(?P<address>{_ADDRESS})>?
      |</?[a-zA-Z][a-zA-Z0-9]{{0,9}}(?:\ [^<>]{{0,300}})?/?>
      |[*`]{{1,3}}(?=\S)|(?<=\S)[*`]{{1,3}}|~~|(?<!\w)_{{1,2}}(?=\S)|(?<=\S)_{{1,2}}(?!\w)""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r"\[\^?([^\[\]]{1,60})\]:\s(.*)")
_HEADING = re.compile(r"#{1,6}\s(.*)")
_ITEM = re.compile(r"(?:[-*+•]|(\d{1,3})[.)])\s+(?:\[[ xX]\] )?")
_NUMBERED_SOURCE = re.compile(r"\W{0,4}(\d{1,4})\b")
_SOURCE_LIST = re.compile(
    r"\W{0,8}(?:sources?|references?|links|footnotes|further reading|quellen|fuentes|fonti|fontes)\W{0,4}",
    re.I,
)
_BACK_MATTER = frozenset({"gaps", "how this was made"})
# A dateline, byline or caption: all in italics, and no sentence.
_FURNITURE = re.compile(r"([*_])(?![*_ ]).{1,300}(?<![.!?*_])\1|\*\*(?:Partial edition|Draft): .{1,80}\*\*")
_AD = re.compile(r"^> ?\W{0,2}(?:Advertisement|Sponsored)\W{0,3}\n(?:>.*\n)*", re.IGNORECASE | re.MULTILINE)
_RULE = re.compile(r"[-=*_|: ]{3,}")
_FENCE = re.compile(r"`{3,}|~{3,}")
_FRONT_MATTER = re.compile(r"\A---\n\w+:.{0,5000}?\n---\n", re.DOTALL)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->", re.DOTALL)
# Stands in the text for a link, by its number, while the text is split into sentences.
_PIN = re.compile(r" ?\[\^(\d{1,9})\]")
_LEADING_PINS = re.compile(r"(?:[ (,;]{0,3}\[\^\d{1,9}\]\)?)+")
_BETWEEN_EXCERPTS = re.compile(r"(?<=\d\]) (?=[“„«「])")
_ONLY_A_MARK = re.compile(r"[\W\d]*|\W*(?:source|link|via)\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    links: tuple[str, ...] = ()
    heading: bool = False
    opens_paragraph: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    claims: tuple[Claim, ...]
    links: tuple[str, ...]


def read_draft(text: str) -> Draft:
    """Code, comments, front matter, datelines, ads and the list of sources claim nothing."""
    text = "".join(f"{line.rstrip()}\n" for line in printable(text).lstrip().splitlines())
    text = _AD.sub("", _COMMENT.sub("", _FRONT_MATTER.sub("", text)))
    blocks: list[tuple[str, bool]] = []
    notes: dict[str, str] = {}
    listed: list[str] = []
    in_sources = in_back_matter = False
    for block, heading in _blocks(text):
        definition, found = _DEFINITION.match(block), _addresses(block)
        in_back_matter = block.lower() in _BACK_MATTER if heading else in_back_matter
        if in_back_matter or (_FURNITURE.fullmatch(block) and not found):
            continue
        if _SOURCE_LIST.fullmatch(block):
            in_sources = True
        elif definition or (in_sources and not heading and (found or _ITEM.match(block))):
            listed += found
            if found and (mark := definition or _NUMBERED_SOURCE.match(block)):
                notes[mark[1].lower()] = found[0]
        else:
            in_sources = False
            blocks.append((_ITEM.sub("", block, count=1) if _ITEM.match(block) else block, heading))
    pinned: list[str] = []
    claims = [claim for block, heading in blocks for claim in _claims(block, heading, notes, pinned)]
    return Draft(tuple(claims), tuple(dict.fromkeys(pinned + listed)))


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Paragraphs, list items, table rows and headings, with wrapped lines joined."""
    lines: list[str] = []
    fence = ""
    for raw in [*text.splitlines(), ""]:
        line = " ".join(raw.lstrip("> \t").split())
        if fence:
            fence = "" if line.startswith(fence) else fence
            continue
        heading, ruled, opening = _HEADING.match(line), _RULE.fullmatch(line), _FENCE.match(line)
        alone = line.startswith("|") or _SOURCE_LIST.fullmatch(line)
        starts = _ITEM.match(line) or _DEFINITION.match(line) or re.match(r"\[\d{1,4}\] ", line)
        if lines and (not line or heading or ruled or opening or alone or starts):
            yield " ".join(lines), bool(ruled) and len(lines) == 1 and set(line) in ({"="}, {"-"})
            lines = []
        if opening:
            fence = opening[0]
        elif heading:
            yield heading[1].rstrip("# "), True
        elif alone and not ruled:
            yield ", ".join(cell.strip() for cell in line.strip("|").split("|")), False
        elif line and not ruled:
            lines.append(line)


def _addresses(block: str) -> list[str]:
    found = (_target(m) or m["address"] or "" for m in _INLINE.finditer(block) if not m["image"])
    return [address for address in found if re.match(_ADDRESS, address)]


def _target(link: re.Match[str]) -> str:
    return re.sub(r"\\(\W)", r"\1", link["target"] or "").strip("<>")


def _claims(block: str, heading: bool, notes: dict[str, str], pinned: list[str]) -> Iterator[Claim]:
    def pin(*addresses: str | None) -> str:
        usable = [address for address in addresses if address and re.match(_ADDRESS, address)]
        pinned.extend(usable)
        return "".join(f"[^{number}]" for number in range(len(pinned) - len(usable), len(pinned)))

    def plain(match: re.Match[str]) -> str:
        if match["image"]:
            return ""
        if match["target"]:
            label = "" if _ONLY_A_MARK.fullmatch(match["label"]) else _INLINE.sub(plain, match["label"])
            return label + pin(_target(match))
        if match["marks"]:
            return pin(*(notes.get(mark.strip().lower()) for mark in match["marks"].split(",")))
        if match["text"]:
            address = notes.get((match["reference"] or match["text"]).lower())
            return match["text"] + pin(address) if address else match[0].replace("[^", "[")
        return pin(match["address"]) or (match["escaped"] or "").replace("^", "")

    sentences: list[str] = []
    for sentence in split_sentences(_BETWEEN_EXCERPTS.sub("\n", _INLINE.sub(plain, block))):
        # Marks that follow a full stop belong to the sentence before.
        marks = _LEADING_PINS.match(sentence) if sentences else None
        if marks:
            sentences[-1] += marks[0]
        sentences.append(sentence[marks.end() :] if marks else sentence)
    for place, sentence in enumerate(sentences):
        cited = [pinned[int(n)] for n in _PIN.findall(sentence) if int(n) < len(pinned)]
        text = re.sub(r" ?\([ ,;]*\)", "", unescape(_PIN.sub("", sentence))).strip()
        if any(map(str.isalpha, text)):
            yield Claim(text, tuple(dict.fromkeys(cited)), heading, opens_paragraph=place == 0)
