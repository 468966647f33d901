"""The Python API. Each call is quiet, and safe from any thread."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from newsroom.api import desk_work
from newsroom.api.results import Edition
from newsroom.api.run import Run
from newsroom.events import Emit, ignore
from newsroom.orders import Order
from newsroom.ports import NewsSearch
from newsroom.records import Checked, Layer

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Place: TypeAlias = str | PathLike[str]


class CheckOptions(TypedDict, total=False):
    sources: Place | Sequence[Place]
    model: "str | BaseChatModel"
    checker: Layer
    max_tokens: int
    deadline: str | float
    on_event: Emit


class Options(CheckOptions, total=False):
    since: str
    stories: int
    words: int
    search: str | NewsSearch
    ads: bool
    sponsor: str
    lang: str
    region: str
    style: Place
    recursion_limit: int


def run_for(options: dict[str, Any], **fixed: Any) -> Run:
    """A run from keyword options, in which the model and the search may be the caller's own objects."""
    on_event = options.pop("on_event", None) or ignore
    chat_model = None if isinstance(options.get("model"), str) else options.pop("model", None)
    search = None if isinstance(options.get("search"), str) else options.pop("search", None)
    order = Order.of(**options | fixed | ({"search": ""} if search is not None else {}))
    return Run(order, on_event=on_event, chat_model=chat_model, search=search)


def write(request: str, **options: Unpack[Options]) -> Edition:
    """Research the request and return a cited, checked edition."""
    return Edition.of(run_for(dict(options), request=request).execute().edition)


def ask(question: str, **options: Unpack[Options]) -> Edition:
    """A short, cited answer. Raises `NoNewsError` if none was found."""
    return Edition.of(run_for(dict(options), request=question, workflow="ask").execute().edition)


def feature(topic: str, **options: Unpack[Options]) -> Edition:
    """A long read, whose stories are its sections. It needs a model."""
    return Edition.of(run_for(dict(options), request=topic, workflow="feature").execute().edition)


def wire(topic: str = "", **options: Unpack[Options]) -> Edition:
    """The grouped, ranked stories and their sources, with nothing written."""
    return Edition.of(desk_work.wire(run_for(dict(options), request=topic, workflow="wire")))


def check(draft: str, *, texts: str | Sequence[str] = (), **options: Unpack[CheckOptions]) -> Checked:
    """A verdict for each sentence, against `texts` and `sources` or else the draft's own links."""
    run = run_for(dict(options), workflow="check", search="none")
    return desk_work.check(run, draft, [texts] if isinstance(texts, str) else texts)
