"""The page's parts, and what each control does. All that it remembers of a visitor is in their own tab."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, TypeAlias

import gradio as gr

from newsroom.budget import POLL_SECONDS
from newsroom.errors import NewsroomError
from newsroom.options import MAX_REQUEST_CHARACTERS
from newsroom.records import Edition
from newsroom.web import markup
from newsroom.web.jobs import JobManager, WebJob, Workflow

Changes: TypeAlias = dict[Any, Any]

PIECES: dict[str, Workflow] = {"Edition": "write", "Answer": "ask", "Feature": "feature"}
# "Auto" leaves the choice to the request's own words, and then to the default.
PERIODS = {
    "Auto": None,
    "24 hours": "24h",
    "3 days": "3d",
    "A week": "7d",
    "A month": "30d",
    "A year": "365d",
}
STORIES = {"Auto": None, "1": 1, "2": 2, "3": 3, "5": 5, "8": 8, "12": 12}
LENGTHS = {"Auto": None, "300 words": 300, "800 words": 800, "1,400 words": 1_400, "2,500 words": 2_500}
ISSUES_AT_A_TIME = 8
MOST_ISSUES = 400
ANSWERS_KEPT = 10

_ON_ISSUE_CLICK = """
element.addEventListener("click", ({ target }) => {
  const { edition, shown } = target.closest("button")?.dataset ?? {};
  if (edition) trigger("select", { edition });
  if (shown) trigger("expand", { shown });
});
"""
_TO_THE_TOP = "() => document.querySelector('#front').scrollIntoView({ block: 'start' })"


def _html(content: str = "", *, id: str, script: str | None = None) -> gr.HTML:
    return gr.HTML(content, elem_id=id, apply_default_css=False, js_on_load=script)


def _line(label: str, example: str, *, id: str) -> gr.Textbox:
    return gr.Textbox(
        label=label,
        show_label=False,
        placeholder=example,
        max_lines=1,
        max_length=MAX_REQUEST_CHARACTERS,
        elem_id=id,
    )


def _choice(label: str, choices: list[str]) -> gr.Dropdown:
    return gr.Dropdown(choices, value=choices[0], label=label, filterable=False, min_width=0)


def _button(label: str, variant: Any = "primary", *, visible: bool = True) -> gr.Button:
    return gr.Button(label, variant=variant, visible=visible, scale=0, min_width=96)


class WebPage:
    def __init__(self, jobs: JobManager) -> None:
        self._jobs = jobs
        with gr.Blocks(title="The Newsroom", analytics_enabled=False, fill_width=True) as self.blocks:
            self._lay_out()
            self._connect()
        # The desk bounds the runs, and says so; a queue here would only make Stop wait.
        self.blocks.queue(default_concurrency_limit=None, api_open=False)

    def _lay_out(self) -> None:
        jobs = self._jobs
        _html(markup.nameplate(jobs.writer, jobs.services, jobs.standing.sources), id="nameplate")
        with gr.Row(elem_id="sheet"):
            with gr.Column(elem_id="front"):
                with gr.Row(elem_classes="ask"):
                    self.request = _line("Request", "A subject, or a request", id="request")
                    self.write, self.stop = _button("Write"), _button("Stop", "stop", visible=False)
                with gr.Row(elem_id="options"):
                    pieces = [name for name in PIECES if name != "Feature" or jobs.writer != "builtin"]
                    self.options = [
                        _choice("Piece", pieces),
                        _choice("Period", list(PERIODS)),
                        _choice("Stories", list(STORIES)),
                        _choice("Length", list(LENGTHS)),
                    ]
                self.work = _html(id="work")
                self.edition = _html(markup.WELCOME, id="edition")
                with gr.Column(elem_id="letters", visible=False) as self.letters:
                    _html('<h2 class="department">Ask the desk</h2>', id="letters-title")
                    self.answers, self.inquiry = _html(id="answers"), _html(id="inquiry")
                    with gr.Row(elem_classes="ask"):
                        self.question = _line("Follow-up", "A question about this edition", id="question")
                        self.ask, self.stop_asking = _button("Ask"), _button("Stop", "stop", visible=False)
            with gr.Column(elem_id="archive"):
                _html('<h2 class="department">Past editions</h2>', id="archive-title")
                self.words = _line("Search past editions", "Search", id="words")
                self.issues = _html(id="issues", script=_ON_ISSUE_CLICK)
        # The ids of the edition in view and of the answers under it.
        self.trail = gr.Textbox(visible=False)

    def _connect(self) -> None:
        panels = [
            self.work,
            self.edition,
            self.letters,
            self.answers,
            self.inquiry,
            self.question,
            self.trail,
        ]
        changing: list[Any] = [*panels, self.write, self.stop, self.ask, self.stop_asking]
        on = partial(gr.on, show_progress="hidden", api_visibility="undocumented")
        listing: dict[str, Any] = {"inputs": self.words, "outputs": self.issues}

        writing = on(
            [self.request.submit, self.write.click], self._write, [self.request, *self.options], changing
        )
        asking = on([self.question.submit, self.ask.click], self._ask, [self.question, self.trail], changing)
        on([self.stop.click, self.stop_asking.click], self._stop)
        on([self.blocks.load, self.words.change], self._list, **listing, trigger_mode="always_last")
        for run in (writing, asking):
            run.then(self._list, **listing, show_progress="hidden")
        on([self.issues.expand], self._list_more, **listing)
        on([self.issues.select], self._open, None, panels).then(None, js=_TO_THE_TOP)

    async def _write(
        self, text: str | None, piece: str, period: str, stories: str, length: str, visitor: gr.Request
    ) -> AsyncIterator[Changes]:
        def start() -> WebJob:
            return self._jobs.write(
                str(visitor.session_hash),
                text or "",
                PIECES[piece],
                since=PERIODS[period],
                stories=STORIES[stories],
                words=LENGTHS[length],
            )

        async for changes in self._attend(start, self.work, self._in_view):
            yield changes

    async def _ask(
        self, question: str | None, trail: str | None, visitor: gr.Request
    ) -> AsyncIterator[Changes]:
        edition_id, *earlier = (trail or "").split() or [""]

        def show(answer: Edition) -> Changes:
            ids = [*earlier, answer.id][-ANSWERS_KEPT:]
            # Its edition again, in case another was opened meanwhile.
            return {
                self.edition: markup.printed(self._jobs.edition(edition_id)),
                self.answers: "".join(markup.printed(self._jobs.edition(each)) for each in ids),
                self.trail: " ".join([edition_id, *ids]),
                self.question: "",
            }

        start = partial(self._jobs.follow_up, str(visitor.session_hash), question or "", edition_id)
        async for changes in self._attend(start, self.inquiry, show):
            yield changes

    async def _attend(
        self, start: Callable[[], WebJob], panel: gr.HTML, show: Callable[[Edition], Changes]
    ) -> AsyncIterator[Changes]:
        """Draw a run in `panel` until it ends. Gradio closes this when the tab goes, which stops the run."""
        try:
            job = await asyncio.to_thread(start)
        except NewsroomError as error:
            yield {panel: markup.failure(error)}
            return
        try:
            yield self._busy(True)
            drawn = ""
            while not job.edition.done():
                if (now := markup.at_work(job.events[:], job.run.budget.elapsed)) != drawn:
                    yield {panel: (drawn := now)}
                await asyncio.sleep(POLL_SECONDS)
        finally:
            job.run.stop()
        log = markup.work_done(job.events)
        try:
            changes = await asyncio.to_thread(show, job.edition.result()) | {panel: log}
        except NewsroomError as error:
            changes = {panel: log + markup.failure(error)}
        yield changes | self._busy(False)

    def _busy(self, busy: bool) -> Changes:
        starts = {button: gr.update(visible=not busy) for button in (self.write, self.ask)}
        return starts | {button: gr.update(visible=busy) for button in (self.stop, self.stop_asking)}

    def _in_view(self, edition: Edition) -> Changes:
        return {
            self.edition: markup.printed(edition),
            self.trail: edition.id,
            self.letters: gr.update(visible=True),
            **dict.fromkeys((self.work, self.answers, self.inquiry), ""),
        }

    def _stop(self, visitor: gr.Request) -> None:
        self._jobs.stop(str(visitor.session_hash))

    def _open(self, click: gr.EventData) -> Changes:
        try:
            return self._in_view(self._jobs.edition(str(click.edition)))
        except NewsroomError as error:
            return {self.work: markup.failure(error)}

    def _list(self, words: str | None, count: int = ISSUES_AT_A_TIME) -> str:
        try:
            found = self._jobs.history(words or "", limit=count + 1)
        except NewsroomError as error:
            return markup.failure(error)
        return markup.back_issues(
            found[:count], searched=bool(words), more=count < min(len(found), MOST_ISSUES)
        )

    def _list_more(self, words: str | None, click: gr.EventData) -> str:
        return self._list(words, min(MOST_ISSUES, max(ISSUES_AT_A_TIME, 2 * int(click.shown))))
