"""What an edition lacks, as records. They are worded only when they are shown."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from newsroom.text import counted

GapKind: TypeAlias = Literal[
    "limit",  # `detail` says which was reached, and `names` what is missing for it
    "excerpts",  # `count` of the unit in `names` run as excerpts, for the reason in `detail`
    "left_out",  # the same, but they do not run at all
    "untranslated",  # `count` lines
    "cannot_translate",  # into the language in `detail`
    "cannot_follow",  # the instructions in `names`
    "search_failed",
    "unread_sources",  # those that the user named, each with its reason
    "unread_pages",  # `count` of `total`
    "short_feeds",  # those in `names` do not reach back over the period, each with where it ended
    "part_read",  # the articles in `names` go on over pages that were not read
    "nothing_on",  # the subjects in `names`
    "no_answer",  # to the question in `detail`
    "too_little",  # for `count` words
    "short",  # a feature has `count` of `total` words, for the reason in `detail`
    "dropped_angles",
    "worded",  # `detail` is all there is, as in an edition stored in an older format
]

NAMES_SHOWN = 3
_SHORTFALLS = ("limit", "excerpts", "left_out", "untranslated")
# What these say of themselves is printed in the edition anyway, or is our own wording.
_PUBLIC = (
    "untranslated",
    "cannot_translate",
    "unread_pages",
    "nothing_on",
    "no_answer",
    "too_little",
    "short",
    "dropped_angles",
)
_PLURALS = {"story": "stories", "section": "sections"}


@dataclass(frozen=True, slots=True)
class Gap:
    kind: GapKind
    detail: str = ""
    names: tuple[str, ...] = ()
    count: int = 0
    total: int = 0
    translation: str = ""
    public_translation: str = ""

    @property
    def is_shortfall(self) -> bool:
        """It makes the edition partial."""
        return self.kind in _SHORTFALLS

    @property
    def is_public(self) -> bool:
        return self.kind in _PUBLIC

    def __str__(self) -> str:
        return self.translation or self._in_english()

    @property
    def public_wording(self) -> str:
        """The gap as recipients read it: how much is missing, without names, addresses or causes."""
        return str(self) if self.is_public else self.public_translation or self._counted()

    def _counted(self) -> str:
        match self.kind:
            case "excerpts" | "left_out":
                return replace(self, detail="")._in_english()
            case "unread_sources":
                return f"{counted(len(self.names), 'source')} could not be read."
            case "short_feeds":
                return f"{counted(len(self.names), 'feed does', 'feeds do')} not reach back over the period."
            case "part_read":
                return (
                    f"{counted(len(self.names), 'article was', 'articles were')} not read to the last page."
                )
            case "search_failed":
                return "A search failed, so some news may be missing."
            case "limit":
                return "The run reached a limit, so some news may be missing."
        return "Some of the work was not done as asked."

    def _first_names(self) -> str:
        more = f"; and {len(self.names) - NAMES_SHOWN} more" if self.names[NAMES_SHOWN:] else ""
        return "; ".join(self.names[:NAMES_SHOWN]) + more

    def _in_english(self) -> str:
        names = ", ".join(self.names)
        because = f", because {self.detail}" if self.detail else ""
        match self.kind:
            case "limit" if names:
                return f"{self.detail} Missing: {names}."
            case "excerpts" if names == "answer":
                return f"The answer runs as excerpts{because}."
            case "excerpts":
                who = counted(self.count, f"{names} runs", f"{_PLURALS[names]} run")
                return f"{who} as excerpts{because}."
            case "left_out":
                who = counted(self.count, f"{names} is", f"{_PLURALS[names]} are")
                return f"{who} left out{because}."
            case "untranslated":
                who = counted(self.count, "line stays", "lines stay")
                return f"{who} untranslated, having failed the check."
            case "cannot_translate":
                return f"The builtin desk cannot translate into {self.detail}; that needs a model."
            case "cannot_follow":
                return f"The builtin desk cannot follow {names}; that needs a model."
            case "unread_sources":
                return f"Could not read {self._first_names()}."
            case "short_feeds" | "part_read":
                return f"{self._counted()[:-1]}: {self._first_names()}."
            case "unread_pages":
                return f"{self.count} of {counted(self.total, 'page')} could not be read."
            case "nothing_on":
                return f"Nothing on {names} made this edition."
            case "no_answer":
                return f"The sources do not answer “{self.detail}”"
            case "too_little":
                return f"The sources hold too little for {self.count:,} words, so the piece is shorter."
            case "short":
                return f"The piece has {self.count:,} of {self.total:,} words{because}."
            case "dropped_angles":
                which = f", including {names}" if len(self.names) < self.count else f": {names}"
                who = counted(self.count, "angle was", "angles were")
                return f"{who} dropped for lack of evidence{which if names else ''}."
        return self.detail
