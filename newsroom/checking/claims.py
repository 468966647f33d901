"""Reads a draft as the sentences that it claims, the links that each cites, and what claims nothing."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from newsroom.checking.blocks import ADDRESS, DraftBlock, Kind, TextRun
from newsroom.checking.draft_blocks import SOURCE_LIST, BlockReader
from newsroom.checking.mastheads import is_a_name, is_a_notice, is_a_signature
from newsroom.language.dates import without_dates
from newsroom.language.sentences import sentence_spans, split_sentences
from newsroom.language.words import stem, terms
from newsroom.publish.citing import OMISSION
from newsroom.publish.own_wording import (
    is_a_listing,
    is_label,
    is_method_note,
    is_own_line,
    without_translation_marks,
)
from newsroom.records import LeftOut
from newsroom.text import one_line, printable

OWN_NOTE = "newsroom's own note"
NOTICE = "a masthead, date or byline"
MASTHEAD_BLOCKS = 4

_CITED = re.compile(
    rf"(?P<address>{ADDRESS})|\[(?P<marks>[1-9]\d{{0,3}}(?:, ?[1-9]\d{{0,2}})*|\^[\w-]{{1,40}})\]"
)
_NOTE = re.compile(r"\[\^?([^\[\]]{1,60})\]:\s+(.*)")
_NUMBERED = re.compile(r"\W{0,4}(\d{1,4})\b")
_ENTRY_MARK = re.compile(r"\s*(?:\[\^?[^\[\]]{1,60}\]:?|\d{1,4}[.)])? ?")
_REFERENCE_WORDS = re.compile(
    r"\b(?:[\w-]+(?:\.[a-z]{2,})+|pp?|et al|via|accessed|retrieved|undated|sources?)\b"
)
_QUOTED_TITLE = re.compile(r"[“\"][^“”\"]+[”\"]")
# Stands in the text for a link, by its number, while the text is split into sentences.
_PIN = re.compile(r" ?\[\^(\d{1,9})\]")
_LEADING_PINS = re.compile(r"(?:[ (,;]{0,3}\[\^\d{1,9}\]\)?)+")
_BETWEEN_EXCERPTS = re.compile(r"(?<=\d\]) (?=[“„«「])")
_RUN_OF_EXCERPTS = re.compile(
    r"(?P<credit>[^“„«「]{1,160}?[:：] ?)?(?P<open>[“„«「] ?)(?P<words>[^“”„«»「」]+)"
    r"(?P<close> ?[”“»」](?P<pin> ?\[\^\d+\])?)"
)
_MARKED = re.compile(r" \[\d+\]$")
_INNER_QUOTATION = re.compile(r"‘(.+?)’(?!\w)")
_MARK_LABEL = re.compile(r"\W*(?:source|link|via)?\W*|\[\^?\d+\]|\^[\w-]+", re.IGNORECASE)
_BEFORE_A_MARK = re.compile(r"(?:[.!?。”\"»)\]]|(?P<word>[^\W\d]+|[\d%]+))[ (,]*$")
_AFTER_A_MARK = re.compile(r"\)?(?:[.,;:!?](?!\d)| ?\[|\s*$)")


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    links: tuple[str, ...] = ()
    kind: Kind = "paragraph"
    opens_paragraph: bool = False
    line: int = 0
    about: str = ""
    """What a cell's text opens with but does not hold: the names of its row and column."""


@dataclass(frozen=True, slots=True)
class ParsedDraft:
    claims: tuple[Claim, ...]
    links: tuple[str, ...]
    left_out: tuple[LeftOut, ...] = ()
    open_fence: int = 0
    """The line of a code fence that is never closed."""


def read_draft(
    text: str, *, plain: bool = False, html: bool = False, titles: Collection[str] = ()
) -> ParsedDraft:
    """Returns the draft's claims, and in `left_out` the rest of its text. `titles` are its sources'."""
    blocks = BlockReader()
    blocks.read(
        "".join(f"{line.rstrip()}\n" for line in printable(text).splitlines()), plain=plain, html=html
    )
    reader = _ClaimReader(blocks, titles)
    claims = [claim for block in list(reader.claiming()) for claim in reader.claims_in(block)]
    links = dict.fromkeys(reader.pinned + reader.listed)
    left_out = sorted(blocks.left_out, key=lambda part: part.line)
    return ParsedDraft(tuple(claims), tuple(links), tuple(left_out), blocks.open_fence)


class _ClaimReader:
    def __init__(self, read: BlockReader, titles: Collection[str]) -> None:
        self._blocks = read.blocks
        self._leave = read.leave
        self._titles = titles
        self._ours = False
        """Whether the draft is one of newsroom's own editions."""
        self._notes: dict[str, str] = {}
        self.pinned: list[str] = []
        self.listed = [address for address in read.addresses if re.match(ADDRESS, address)]

    def claiming(self) -> Iterator[DraftBlock]:
        """Yields the blocks that may hold claims. Lists of sources become the notes that marks refer to."""
        texts = [block.text for block in self._blocks]
        has_method = any(map(is_method_note, texts))
        ours = self._ours = has_method or any(
            ":" in text and is_own_line(text) for text in texts[:MASTHEAD_BLOCKS]
        )
        headlines = {block.text for block in self._blocks if block.kind == "heading"}
        section = ""
        for block, text, previous in zip(self._blocks, texts, ["", *texts], strict=False):
            is_a_headline = block.kind == "item" and _MARKED.sub("", text) in headlines
            if SOURCE_LIST.fullmatch(text) or (ours and is_label(text, "sources")):
                section, why = "sources", "a label"
            elif (has_method and is_label(text, "gaps", "about")) or (
                ours and is_label(text, "also", "earlier", "elsewhere")
            ):
                section, why = "notes", OWN_NOTE
            elif ours and is_label(text, "briefs"):
                section, why = "briefs", OWN_NOTE
            elif section == "briefs" and block.kind == "item":
                if not is_a_listing(text):
                    yield block
                    continue
                why = "a source"
            elif block.kind == "quote" and (section == "ad" or _opens_an_ad(text)):
                section, why = "ad", "an advertisement"
            elif (
                ours
                and (is_label(text, "glance") or is_a_headline or is_own_line(text) or is_method_note(text))
            ) or (section == "notes" and block.kind == "item"):
                why = OWN_NOTE
            elif block.kind == "paragraph" and _is_about_the_draft(block, previous):
                self.listed += block.addresses
                why = NOTICE
            elif (section == "sources" and block.kind != "heading") or (
                _NOTE.match(text) and block.addresses
            ):
                yield from self._source_entry(block, ours=ours)
                continue
            else:
                section = ""
                yield block
                continue
            self._leave(block.line, why, text)

    def _source_entry(self, block: DraftBlock, *, ours: bool) -> Iterator[DraftBlock]:
        """Notes the address in an entry of a list of sources, and yields whatever else the entry says."""
        text, found = block.text, block.addresses
        self.listed += found
        mark = _NOTE.match(text) or _NUMBERED.match(block.number or text)
        if mark and (found or ours):
            self._notes[mark[1].lower()] = next(iter(found), "")
        title, rest = _parted(block.pieces)
        said = _QUOTED_TITLE.sub("", re.sub(ADDRESS, "", replace(block, pieces=rest).text))
        for known in self._titles:
            said = said.replace(known, "")
        is_our_entry = ours and mark and (found or " — " in text)
        if is_our_entry or _is_a_reference(_ENTRY_MARK.sub("", said, count=1)):
            self._leave(block.line, "a source", text)
        else:
            self._leave(block.line, "a source", title)
            yield replace(block, pieces=rest)

    def _pin(self, *addresses: str | None) -> str:
        usable = [address for address in addresses if address and re.match(ADDRESS, address)]
        self.pinned += usable
        return "".join(f"[^{number}]" for number in range(len(self.pinned) - len(usable), len(self.pinned)))

    def _pinned_text(self, pieces: Sequence[TextRun]) -> str:
        """Returns the text with a pin for each link. A number in brackets or in a link may be a figure."""
        whole, said, at = "".join(text for text, _ in pieces), [], 0
        for text, link in pieces:

            def cited(match: re.Match[str], start: int = at) -> str:
                marks = (match["marks"] or "").lower().replace(" ", "").split(",")
                if (
                    match["address"]
                    or marks[0][0] == "^"
                    or _is_a_mark(whole, start + match.start(), start + match.end())
                    or (marks[0] in self._notes and len(marks[0]) < 3)
                ):
                    return self._pin(match["address"], *(self._notes.get(mark.lstrip("^")) for mark in marks))
                return match["marks"]

            if not link:
                said.append(_CITED.sub(cited, text))
            elif (
                _MARK_LABEL.fullmatch(text)
                or text == link
                or (text.isdecimal() and _is_a_mark(whole, at, at + len(text), len(self.pinned) + 1))
            ):
                said.append(self._pin(link))
            else:
                said.append(text.replace("[^", "[") + self._pin(link))
            at += len(text)
        return one_line("".join(said))

    def claims_in(self, block: DraftBlock) -> Iterator[Claim]:
        sentences: list[str] = []
        text = re.sub(r"^(?:\[[ xX]\]|[•—–-]|(?:\[\^\d+\])?:) ", "", self._pinned_text(block.pieces))
        text = without_translation_marks(text)
        about = self._pinned_text(block.about)
        for sentence in _one_by_one(text, ours=self._ours) or split_sentences(
            _BETWEEN_EXCERPTS.sub("\n", text)
        ):
            # Marks that follow a full stop belong to the sentence before.
            marks = _LEADING_PINS.match(sentence) if sentences else None
            if marks:
                sentences[-1] += marks[0]
            sentences.append(sentence[marks.end() :] if marks else sentence)
        for place, sentence in enumerate(sentences):
            cited = [self.pinned[int(n)] for n in _PIN.findall(about + sentence) if int(n) < len(self.pinned)]
            said = re.sub(r" ?\([ ,;]*\)", "", _PIN.sub("", sentence)).lstrip(" ~,:—–").rstrip(" ~,")
            if any(map(str.isalnum, said)):
                opening = f"{_PIN.sub('', about).strip()} ".lstrip()
                yield Claim(
                    opening + said, tuple(dict.fromkeys(cited)), block.kind, place == 0, block.line, opening
                )


def _opens_an_ad(text: str) -> bool:
    return is_label(text, "advertisement") or text.lower() == "sponsored"


def _is_about_the_draft(block: DraftBlock, previous: str) -> bool:
    """Says whether it is a byline or the like, and neither a numbered source nor what a colon led up to."""
    text = re.sub(ADDRESS, "", block.text)
    if previous.endswith(":") or (block.addresses and (_NOTE.match(block.text) or _NUMBERED.match(text))):
        return False
    return is_a_notice(text) or is_a_signature(text)


def _parted(pieces: Sequence[TextRun]) -> tuple[str, list[TextRun]]:
    """Parts the linked title that opens an entry from the rest, unless the link is part of a sentence."""
    place = next((n for n, piece in enumerate(pieces) if piece.link), None)
    if place is not None:
        before, after = (
            "".join(piece.text for piece in some) for some in (pieces[:place], pieces[place + 1 :])
        )
        stands_apart = _is_a_reference(_ENTRY_MARK.sub("", before, count=1)) and not re.match(
            r" ?[a-z]", after
        )
        if stands_apart and not pieces[place].text.endswith("."):
            title, link = pieces[place]
            return title, [TextRun("", link), *pieces[:place], *pieces[place + 1 :]]
    return "", list(pieces)


def _is_a_reference(text: str) -> bool:
    """Says whether the text holds only names, dates and numbers, as "Avalon Courier, 4 May, p. 2" does."""
    parts = re.split(r"[~,.:;|·—–()]| - ", _REFERENCE_WORDS.sub("", without_dates(text)))
    return all(is_a_name(part) or not terms(re.sub(r"\d", "", part)) for part in parts)


def _one_by_one(paragraph: str, *, ours: bool) -> list[str]:
    """Returns the excerpts that run together in one quotation, each with its credit, or [] for other text."""
    # A newsletter withholds the addresses of local files, so its marks may lead nowhere.
    if not (run := _RUN_OF_EXCERPTS.fullmatch(paragraph)) or not (run["pin"] or ours):
        return []
    words, found = run["words"].replace(OMISSION, "\n"), []
    # Quoted speech stays whole, as it does in the source.
    for start, end in sentence_spans(_INNER_QUOTATION.sub(r"“\1”", words)):
        found.append(f"{run['credit'] or ''}{run['open']}{words[start:end]}{run['close']}")
    return found


def _is_a_mark(text: str, start: int, end: int, highest: int = 99) -> bool:
    """Whether the number there cites a source: it stands where a clause is already complete."""
    before = _BEFORE_A_MARK.search(text, max(0, start - 40), start)
    if before is None:
        return False
    if not before["word"]:
        return not re.match(r" [a-z]", text[end : end + 2]) or text[start] == "["
    first = int(re.findall(r"\d+", text[start:end])[0])
    return first <= highest and bool(stem(before["word"])) and _AFTER_A_MARK.match(text, end) is not None
