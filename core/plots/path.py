"""A probability's path through several findings, a row for each."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from core.bayes.estimate import Estimate
from core.numbers import percent
from core.plots.axes import draw_x_ticks, logit_axis, percent_axis
from core.plots.pen import Box, Pen, Plot
from core.plots.theme import INK, MARGIN, SMALL_SIZE, WIDTH, result_colour

TOP = 170


@dataclass(frozen=True)
class Stop:
    label: str
    probability: Estimate


@dataclass(frozen=True)
class PathPlot(Plot):
    title: str
    stops: tuple[Stop, ...]  # up to 21

    @property
    def alt(self) -> str:
        values = " → ".join(percent(stop.probability.value) for stop in self.stops)
        return f"{self.title}. The probability at each step: {values}."

    @property
    def _pitch(self) -> int:
        return min(130 if len(self.stops) < 7 else 86, 930 // len(self.stops))

    @property
    def height(self) -> int:
        return TOP + self._pitch * len(self.stops) + 134

    def draw(self, pen: Pen) -> None:
        pen.title(self.title)
        values = [stop.probability.value for stop in self.stops]
        crowded = sum(not 0.02 <= value <= 0.98 for value in values) > 1
        title = "Probability of disease"
        axis = (
            logit_axis(f"{title} (log-odds)", values, 4)
            if crowded
            else percent_axis(title, steps=2)
        )
        label_room = min(max(pen.width(stop.label, SMALL_SIZE) for stop in self.stops), 350)
        value_room = max(pen.width(percent(value), SMALL_SIZE, bold=True) for value in values)
        bottom = TOP + self._pitch * len(self.stops)
        box = Box(MARGIN + label_room + 36, TOP, WIDTH - MARGIN - value_room - 36, bottom)

        def across(value: float) -> float:
            return box.left + axis.share(value) * (box.right - box.left)

        draw_x_ticks(pen, axis, box)
        pen.text(((box.left + box.right) / 2, bottom + 96), axis.title, INK, align="centre")
        points = [(across(value), TOP + self._pitch * (n + 0.5)) for n, value in enumerate(values)]
        colours = [INK, *(result_colour(after >= before) for before, after in pairwise(values))]
        for colour, run in groupby(range(1, len(points)), colours.__getitem__):
            ends = list(run)
            pen.line(points[ends[0] - 1 : ends[-1] + 1], colour, 6)
        for stop, (_, y), colour in zip(self.stops, points, colours, strict=True):
            if stop.probability.interval:
                low, high = map(across, stop.probability.interval)
                pen.rectangle(Box(low, y - 12, high, y + 12), colour, 0.3)
            self._label(pen, stop.label, y, label_room)
            value_text = percent(stop.probability.value)
            pen.text((WIDTH - MARGIN, y), value_text, colour, SMALL_SIZE, bold=True, align="right")

        for colour in dict.fromkeys(colours):
            pen.dots([p for p, own in zip(points, colours, strict=True) if own == colour], colour)

    def _label(self, pen: Pen, label: str, y: float, room: float) -> None:
        rows = pen.wrap(label, room, SMALL_SIZE)
        most = max((self._pitch - 6) // 40, 1)
        if len(rows) > most:
            rows = [*rows[: most - 1], " ".join(rows[most - 1 :])]
        for index, row in enumerate(rows):
            at = (MARGIN, y + 40 * (index - (len(rows) - 1) / 2))
            pen.text(at, pen.shorten(row, room, SMALL_SIZE), INK, SMALL_SIZE)
