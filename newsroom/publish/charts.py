"""Draws a chart with matplotlib, which is an extra and is loaded only when there is one to draw."""

import io
import logging
import textwrap
import threading
import warnings
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from newsroom.publish.document import ChartBlock
from newsroom.text import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_POINTS = 40
MAX_LINE_LABELS = 6
WIDTH_INCHES = 6.0
DOTS_PER_INCH = 200
INK, MUTED, ACCENT = "#1d1b18", "#6b665e", "#9c2b20"
_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "newsroom",
}
# matplotlib's settings and font cache belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes
    suffix: str
    media_type: str


def _wrapped(text: str, columns: int, lines: int) -> str:
    return textwrap.fill(shorten(text, columns * lines), columns)


def _bars(axes: "Axes", figure: ChartBlock) -> None:
    places = range(len(figure.rows))
    values = [point.value for point in figure.chart.points]
    bars = axes.barh(places, values, height=0.62, color=ACCENT)
    axes.bar_label(bars, [value for _, value, _ in figure.rows], padding=5)
    axes.set_yticks(places, [_wrapped(label, 22, 2) for label, _, _ in figure.rows])
    axes.tick_params(length=0, pad=8)
    axes.set_xticks([])
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.invert_yaxis()
    axes.margins(x=0.25)


def _line(axes: "Axes", figure: ChartBlock) -> None:
    values = [point.value for point in figure.chart.points]
    axes.plot(values, color=ACCENT, linewidth=2.2, marker="o", markersize=5, clip_on=False)
    step = -(-len(values) // MAX_LINE_LABELS)
    labelled = range((len(values) - 1) % step, len(values), step)
    axes.set_xticks(labelled, [_wrapped(figure.rows[place][0], 9, 3) for place in labelled], fontsize=11)
    for place in labelled:
        # A figure goes on the side of its point that the line leaves free.
        value = values[place]
        before, after = values[max(place - 1, 0)], values[min(place + 1, len(values) - 1)]
        in_a_dip = value == min(before, value, after) < max(before, after)
        room_below = min(values) < 0 or value > 0.15 * max(values)
        side = "right" if before < value < after else "left" if before > value > after else "center"
        axes.annotate(
            figure.rows[place][1],
            (place, value),
            xytext=(0, -18 if in_a_dip and room_below else 8),
            textcoords="offset points",
            ha=side,
        )
    # The scale starts from zero, so that a small change does not look like a large one.
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.set_yticks([0], ["0"])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.margins(x=0.08, y=0.18)
    if min(values) >= 0:
        axes.set_ylim(bottom=0)


def _font_covers(text: str) -> bool:
    from matplotlib import font_manager

    glyphs = font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap()
    return all(ord(character) in glyphs for character in text)


def draw(figure: ChartBlock) -> Picture | None:
    """A PNG, or an SVG where only the reader's own fonts have the letters. None if a table must do."""
    chart = figure.chart
    if len(chart.points) > MAX_POINTS or find_spec("matplotlib") is None:
        return None
    with _ONE_AT_A_TIME:
        # Its notice about building a font cache would break the silence of an unattended run.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        import matplotlib.figure
        import matplotlib.style

        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            height = 3.8 if chart.kind == "line" else 1.2 + 0.46 * len(chart.points)
            canvas = matplotlib.figure.Figure(figsize=(WIDTH_INCHES, height), layout="constrained")
            unit_is_said = chart.unit.casefold() in chart.title.casefold().split() or not chart.unit
            title = chart.title if unit_is_said else f"{chart.title} ({chart.unit})"
            canvas.suptitle(_wrapped(title, 48, 3), x=0.015, ha="left", fontsize=13, fontweight="bold")
            (_line if chart.kind == "line" else _bars)(canvas.add_subplot(), figure)
            image = io.BytesIO()
            if _font_covers(title + "".join(point.label for point in chart.points)):
                canvas.savefig(image, format="png", dpi=DOTS_PER_INCH, metadata={"Software": None})
                return Picture(image.getvalue(), ".png", "image/png")
            canvas.savefig(image, format="svg", metadata={"Date": None})
            return Picture(image.getvalue(), ".svg", "image/svg+xml")
