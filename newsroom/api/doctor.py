"""Tests the settings, search and models, each on its own, and says how to mend what fails."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from newsroom.archive.store import Archive
from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.errors import ModelError, NewsroomError, OutputError, SearchError, UsageError
from newsroom.events import Event, ignore
from newsroom.gather.gatherer import Gatherer
from newsroom.gather.search import search_service, search_services
from newsroom.gather.transport import PRIVATE
from newsroom.gather.web import Web
from newsroom.models.prompts import Prompts
from newsroom.models.roles import Models, providers_by_role
from newsroom.options import Order
from newsroom.records import Passage, Query, Sentence, Source
from newsroom.settings import KNOWN_NAMES, ROLES, Settings
from newsroom.text import counted, likely, redact

SEARCH_SECONDS = 30
MODEL_SECONDS = 300
PAGES_TRIED = 12
REASONS_SHOWN = 5
_PASSAGE = Passage(
    Source("", "", "the doctor"), "The council voted on Monday to close the old bridge for repairs."
)
_REWORDED = Sentence(
    "On Monday the council decided to shut the old bridge so it can be repaired.", (_PASSAGE,)
)


@dataclass(frozen=True)
class Diagnosis:
    name: str
    ok: bool
    detail: str
    hint: str = ""


def examine(*, model: str | None = None, search: str | None = None) -> Iterator[Diagnosis]:
    try:
        settings = Settings.load()
    except NewsroomError as error:
        yield Diagnosis("settings", False, error.message, error.hint)
        return

    def test(name: str, probe: Callable[[], str]) -> Diagnosis:
        try:
            return Diagnosis(name, True, redact(probe(), settings.secrets))
        except NewsroomError as error:
            return Diagnosis(name, False, redact(error.message, settings.secrets), error.hint)

    yield test("settings", partial(_settings, settings))
    yield test("prompts", lambda: counted(len(Prompts(settings.prompts_dir).overrides), "override"))
    yield test("storage", partial(_storage, settings))
    try:
        for service in search_services(search or settings.get("NEWSROOM_SEARCH")):
            yield test(f"search {service}", partial(_search, service, settings))
    except UsageError as error:
        yield Diagnosis("search", False, error.message, error.hint)
    yield test("model", partial(_models, model, settings))


def _settings(settings: Settings) -> str:
    for name in settings.unknown_names:
        raise UsageError(f"There is no setting {name}.", hint=likely(name, KNOWN_NAMES))
    _ = settings.allow_private, settings.contact
    settings.number("NEWSROOM_CONTEXT_TOKENS")
    settings.number("NEWSROOM_MODEL_TIMEOUT")
    if Order.of(checker=settings.get("NEWSROOM_CHECKER") or None).checker == "local":
        Checker("local", settings=settings)
    files = [str(path) for path in (Path(".env"), settings.config_dir / ".env") if path.is_file()]
    return f"read from {' and '.join(['the environment', *files])}"


def _storage(settings: Settings) -> str:
    Archive(settings.data_dir).history(limit=1)
    for folder, name in ((settings.data_dir, "XDG_DATA_HOME"), (settings.cache_dir, "XDG_CACHE_HOME")):
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise OutputError(
                f"Cannot write to {folder}: {error.strerror}.", hint=f"Set {name} to a folder that you own."
            ) from error
    return f"archive in {settings.data_dir}, cache in {settings.cache_dir}"


def _search(service: str, settings: Settings) -> str:
    """How many results each engine gave, and what became of them."""
    now, events = datetime.now(UTC), list[Event]()
    search = search_service([service], settings, events.append)
    gatherer = Gatherer(Web(settings), search, Budget(seconds=SEARCH_SECONDS), ignore, now=now)
    try:
        if not (leads := gatherer.search(Query("government news", Order().window(now), limit=PAGES_TRIED))):
            raise SearchError(
                "It answers, but has no results for a common query.", hint="Check its news engines."
            )
        readable = [lead for lead in leads if not lead.headline_only]
        gathered = gatherer.read(readable, want=len(readable))
    finally:
        gatherer.close()
    lost = Counter(filter(None, (lead.headline_only for lead in leads)))
    lost += Counter(skip.reason for skip in gathered.skipped)
    dated = sum(article.is_dated for article in gathered.articles)
    funnel = (
        f"Of the first {counted(len(leads), 'result')}, {len(readable)} were worth fetching, "
        f"{len(gathered.articles)} could be read and {dated} had a date."
    )
    said = [*(f"{event.text.rstrip('.')}." for event in events), funnel]
    if lost:
        reasons = (f"{reason} ({count})" for reason, count in lost.most_common(REASONS_SHOWN))
        said.append(f"Not read: {'; '.join(reasons)}.")
    if not gathered.articles:
        trust = "If you trust them, set NEWSROOM_ALLOW_PRIVATE=true."
        raise SearchError(" ".join(said), hint=trust if PRIVATE in lost else "Check your network.")
    return " ".join(said)


def _models(model: str | None, settings: Settings) -> str:
    if not (providers := providers_by_role(model, settings)):
        return "builtin, which prints excerpts. For written stories, set OPENAI_API_KEY or NEWSROOM_MODEL"
    models = Models(providers, settings, Budget(seconds=MODEL_SECONDS), ignore)
    by_name = {found.name: found for found in filter(None, map(models.model, ROLES))}
    for name, found in by_name.items():
        if not found.ask("doctor", max_tokens=20, required=True):
            raise ModelError(f"The model {name} answers, but with no text.", hint="Try another --model.")
    detail = f"{' and '.join(by_name)} answered"
    if judge := models.model("checker"):
        checked = Checker("model", judge=judge, settings=settings).check([_REWORDED])
        if "model" not in checked.layers or not checked.trusted or not checked.passed:
            detail += (
                f"; {judge.name} failed a trial fact check, so stories may run as excerpts. "
                "Use --checker local, or set NEWSROOM_CHECKER_MODEL to a stronger model"
            )
    return detail
