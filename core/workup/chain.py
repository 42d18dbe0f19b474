"""A prior and the ratios of the findings that follow it: in a calculator and in a case alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.bayes.estimate import Estimate
from core.bayes.update import overlapping, posterior, posterior_estimate
from core.messages import Line, UserError, line
from core.numbers import finite_values, percent
from core.plots.path import PathPlot, Stop


@dataclass(frozen=True)
class Chain:
    prior: Estimate
    ratios: tuple[Estimate, ...] = ()
    independent: bool = False  # the plain product leads, in place of the allowance for overlap

    def __post_init__(self) -> None:
        check_compatible([ratio.value for ratio in self.ratios])

    @cached_property
    def path(self) -> list[Estimate]:
        """The probability after each finding."""
        return [self._after(self.ratios[: n + 1]) for n in range(len(self.ratios))]

    @cached_property
    def final(self) -> Estimate:
        return self._after(self.ratios) if self.ratios else self.prior

    @cached_property
    def product(self) -> float:
        return posterior(self.prior.value, *(ratio.value for ratio in self.ratios))

    @cached_property
    def with_overlap(self) -> float:
        return posterior(self.prior.value, *overlapping([ratio.value for ratio in self.ratios]))

    @property
    def weighted(self) -> list[float]:
        """The ratios that are multiplied."""
        ratios = [ratio.value for ratio in self.ratios]
        return ratios if self.independent or not _stacks(self.ratios) else overlapping(ratios)

    def after(self, ratio: float) -> float:
        """What one more finding would give."""
        ratios = [*(ratio.value for ratio in self.ratios), ratio]
        return posterior(self.prior.value, *(ratios if self.independent else overlapping(ratios)))

    def _after(self, ratios: Sequence[Estimate]) -> Estimate:
        if self.independent or not _stacks(ratios):
            return posterior_estimate(self.prior, ratios)
        # The sources' intervals say nothing of the allowance's own error, so none is given.
        return Estimate(posterior(self.prior.value, *overlapping([r.value for r in ratios])))

    @property
    def values(self) -> dict[str, object]:
        return {
            **finite_values("prior", self.prior),
            **finite_values("final", self.final),
            "path": [after.value for after in self.path],
            "independent": self.product,
            "with_overlap": self.with_overlap,
        }

    @property
    def overlap_lines(self) -> list[Line]:
        """The figure that does not lead, where it differs."""
        product, allowed = percent(self.product), percent(self.with_overlap)
        if self.independent and len(self.ratios) > 1:
            beside = f" Allowing for overlap: {allowed}." if product != allowed else ""
            return [line(f"This assumes that the results are independent.{beside}")]
        if product != allowed:
            return [line(f"Allows for overlap between findings. If independent: {product}.")]
        return []

    def plot(self, title: str, start: str, labels: Sequence[str], most: int = 20) -> PathPlot:
        """The start, and the last `most` findings."""
        stops = list(map(Stop, labels, self.path))[-most:]
        return PathPlot(title, (Stop(start, self.prior), *stops))


def check_compatible(ratios: Sequence[float]) -> None:
    if 0 in ratios and math.inf in ratios:
        raise UserError(
            "Those results contradict each other: with 100% accuracy, one makes the disease "
            "certain and another impossible."
        )


def _stacks(ratios: Sequence[Estimate]) -> bool:
    """True once two findings point the same way."""
    return max(sum(r.value > 1 for r in ratios), sum(r.value < 1 for r in ratios)) > 1
