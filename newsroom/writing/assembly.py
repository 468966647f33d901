"""Code, never a model, makes up the edition: its order, its count of checks and its note of gaps."""

from collections import Counter
from collections.abc import Iterable, Sequence

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, key_of, ready, running
from newsroom.errors import NoNewsError
from newsroom.language.codes import language_name
from newsroom.records import Article, CheckReport, Edition, Layer
from newsroom.text import counted
from newsroom.writing.proofreading import Copy


def main_language(articles: Iterable[Article]) -> str:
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


def assemble_edition(state: EditionState, context: RunContext, *, missing: Sequence[str] = ()) -> Edition:
    assignment, told = state["assignment"], ready(state)
    if not told:
        raise NoNewsError("No story was left that is fit to print.")
    drafts = [state["drafts"][key_of(dossier)] for dossier, _ in told]
    written_in = main_language(dossier.articles[0] for dossier, _ in told)

    shortfalls = [*missing, *sorted(state["shortfalls"])[:1]]
    for reason, count in Counter(draft.failure for draft in drafts if draft.failure).items():
        shortfalls.append(f"{counted(count, 'story runs', 'stories run')} as excerpts, because {reason}.")
    unmet = []
    if context.models.model("editor") is None:
        wishes = [f"“{instruction}”" for instruction in assignment.instructions]
        wishes += ["the house style"] * bool(context.house_style)
        unmet += [f"The builtin desk cannot follow {', '.join(wishes)}; that needs a model."] * bool(wishes)
    if assignment.lang not in ("", written_in) and context.models.model("translator") is None:
        unmet.append(
            f"The builtin desk cannot translate into {language_name(assignment.lang)}; that needs a model."
        )
    for text in unmet:
        context.say("warning", "editor", text)
    covered = {dossier.section for dossier in running(state)}
    quiet = [focus.subject for focus in assignment.focuses if focus.subject not in covered]
    silent = (
        [f"Nothing on {', '.join(quiet)} made this edition."] if quiet and len(assignment.focuses) > 1 else []
    )

    return Edition(
        id=context.run_id,
        topic=assignment.topic,
        headline=told[0][1].headline,
        window=assignment.window,
        stories=tuple(story for _, story in told),
        status="partial" if shortfalls else "complete",
        writer=context.models.writer,
        language=assignment.lang or written_in,
        style=assignment.style,
        ads=state.get("ads", ()),
        gaps=(*shortfalls, *unmet, *state["findings"].gaps, *silent),
        checks=tally([draft.copy for draft in drafts if draft.copy]),
        pages_read=state["findings"].pages_read,
    )
