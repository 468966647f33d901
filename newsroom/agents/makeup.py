"""Code, never a model, makes up the edition: its order, its count of checks and its note of gaps."""

from collections import Counter
from collections.abc import Iterable, Sequence

from newsroom.agents.bureau import Bureau
from newsroom.agents.copydesk import Copy
from newsroom.agents.state import Desk, key_of, ready, running
from newsroom.errors import NoNewsError
from newsroom.languages import language_name
from newsroom.records import Article, CheckReport, Edition, Layer
from newsroom.text import counted


def language_of(articles: Iterable[Article]) -> str:
    """The language of most of them, counting those that do not say as English."""
    codes = Counter(article.language.split("-")[0].lower() or "en" for article in articles)
    return codes.most_common(1)[0][0] if codes else "en"


def tally(copies: Sequence[Copy]) -> CheckReport:
    layers: dict[Layer, None] = {"rules": None}
    layers |= {layer: None for copy in copies if copy.trusted for layer in copy.layers}
    ran = [copy for copy in copies if not copy.failure]
    return CheckReport(
        tuple(layers),
        mended=sum(sentence.text in copy.mended for copy in ran for sentence in copy.kept),
        cut=sum(len(copy.sentences) if copy.failure else copy.cut for copy in copies),
    )


def make_up(desk: Desk, bureau: Bureau, *, missing: Sequence[str] = ()) -> Edition:
    assignment, told = desk["assignment"], ready(desk)
    if not told:
        raise NoNewsError("No story was left that is fit to print.")
    drafts = [desk["drafts"][key_of(dossier)] for dossier, _ in told]
    written_in = language_of(dossier.articles[0] for dossier, _ in told)

    shortfalls = [*missing, *sorted(desk["shortfalls"])[:1]]
    for reason, count in Counter(draft.failure for draft in drafts if draft.failure).items():
        shortfalls.append(f"{counted(count, 'story runs', 'stories run')} as excerpts, because {reason}.")
    unmet = []
    if bureau.staff.model("editor") is None:
        wishes = [f"“{instruction}”" for instruction in assignment.instructions]
        wishes += ["the house style"] * bool(bureau.house_style)
        unmet += [f"The builtin desk cannot follow {', '.join(wishes)}; that needs a model."] * bool(wishes)
    if assignment.lang not in ("", written_in) and bureau.staff.model("translator") is None:
        unmet.append(
            f"The builtin desk cannot translate into {language_name(assignment.lang)}; that needs a model."
        )
    for text in unmet:
        bureau.say("warning", "editor", text)
    covered = {dossier.section for dossier in running(desk)}
    quiet = [focus.subject for focus in assignment.focuses if focus.subject not in covered]
    silent = (
        [f"Nothing on {', '.join(quiet)} made this edition."] if quiet and len(assignment.focuses) > 1 else []
    )

    return Edition(
        id=bureau.run_id,
        topic=assignment.topic,
        headline=told[0][1].headline,
        window=assignment.window,
        stories=tuple(story for _, story in told),
        status="partial" if shortfalls else "complete",
        writer=bureau.staff.writer,
        language=assignment.lang or written_in,
        style=assignment.style,
        ads=desk.get("ads", ()),
        gaps=(*shortfalls, *unmet, *desk["findings"].gaps, *silent),
        checks=tally([draft.copy for draft in drafts if draft.copy]),
        pages_read=desk["findings"].pages_read,
    )
