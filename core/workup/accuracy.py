"""Every way of giving a test, reduced to one `Accuracy`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import product
from typing import TYPE_CHECKING, Annotated

from pydantic import PrivateAttr

from core.bayes.accuracy import Accuracy
from core.bayes.estimate import Estimate
from core.context import Context
from core.messages import Button, Line, UserError, code, line
from core.numbers import percent, ratio
from core.parsing.arguments import Arguments, kinds_of
from core.workup import labels

if TYPE_CHECKING:
    from core.evidence.rows import Finding, Pretest, Threshold

# The command's own line, with these fields of the test changed.
Retype = Callable[..., str]
# Figures that come along with a pasted sentence, and cannot update a prior.
UNUSED = ("ppv", "npv", "correct", "auc", "dor")


@dataclass(frozen=True)
class Reading:
    """What came of reading a library test's words, besides its row."""

    remarks: tuple[Line, ...] = ()
    warnings: tuple[Line, ...] = ()
    values: Mapping[str, object] = field(default_factory=dict)
    other_bands: "tuple[Pretest, ...]" = ()  # of the score behind the prior, in its other schemes
    has_cautions: bool = False  # its words settled which apply, and they are among the warnings
    is_partial: bool = False  # something that was said of the patient was not counted
    # Soft findings cancel a hallmark, or a measured risk stands beside the answer.
    has_no_threshold: bool = False


_NO_WORDS = Reading()


class AccuracyArguments(Arguments):
    _reading: Reading = PrivateAttr(default_factory=lambda: _NO_WORDS)  # a default is deep-copied
    sens: Annotated[Estimate | None, labels.SENS] = None
    spec: Annotated[Estimate | None, labels.SPEC] = None
    fnr: Annotated[Estimate | None, labels.FNR] = None
    fpr: Annotated[Estimate | None, labels.FPR] = None
    lr_pos: Annotated[Estimate | None, labels.LR_POS] = None
    lr_neg: Annotated[Estimate | None, labels.LR_NEG] = None
    ptest: Annotated[Estimate | None, labels.PTEST] = None
    ppv: Annotated[Estimate | None, labels.PPV] = None
    npv: Annotated[Estimate | None, labels.NPV] = None
    correct: Annotated[Estimate | None, labels.ACCURACY] = None
    auc: Annotated[Estimate | None, labels.AUC] = None
    dor: Annotated[Estimate | None, labels.DOR] = None
    inverse: Annotated[bool, labels.INVERSE] = False
    test: Annotated[str | None, labels.TEST] = None
    lr: Annotated[Estimate | None, labels.LR] = None

    @property
    def has_figures(self) -> bool:
        names = AccuracyArguments.model_fields.keys() - {"test", "inverse"}
        return any(getattr(self, name) is not None for name in names)

    @property
    def gives_test(self) -> bool:
        return self.has_figures or self.test is not None


class ResultArguments(AccuracyArguments):
    results: Annotated[tuple[bool, ...], labels.RESULTS] = ()


@dataclass(frozen=True)
class GivenTest:
    accuracy: Accuracy
    notes: tuple[Line, ...] = ()  # its citation, or a caveat; every reply that uses it shows them
    row: "Finding | None" = None  # of a library test
    thresholds: "tuple[Threshold, ...]" = ()  # of its condition
    values: Mapping[str, object] = field(default_factory=dict)
    seen: bool | None = None  # for a lone lr=, the result that it is the ratio of
    reading: Reading = field(default_factory=lambda: _NO_WORDS)
    warnings: tuple[Line, ...] = ()  # among its notes, and better shown straight after the answer


def read_test(
    given: ResultArguments,
    context: Context,
    retype: Retype,
    prior: float | None = None,
    partial: bool = False,
) -> GivenTest:
    """Refuses a test with no ratio, unless `partial` lets a lone sensitivity or specificity by."""
    if given.test is not None:
        # Most calculations need no library, and loading it doubles a cold start.
        from core.workup.row_accuracy import library_test

        return library_test(given, context.services.library)
    if given.lr:
        return _with_bare_ratio(given, given.lr, context, retype, prior)
    try:
        accuracy = _from_figures(given, prior)
    except UserError as refusal:
        if given.sens and given.spec and (given.lr_pos or given.lr_neg):
            refusal.fixes = [
                Button("Use the rates", retype(lr_pos=None, lr_neg=None)),
                Button("Use the ratios", retype(sens=None, spec=None, fnr=None, fpr=None)),
            ]
        raise
    unused = [kinds_of(AccuracyArguments)[name].title for name in UNUSED if getattr(given, name)]
    if not (accuracy.lr_pos or accuracy.lr_neg) and (unused or not partial):
        raise _incomplete(given, accuracy, unused)
    _check_direction(given, accuracy, retype)
    why = " PPV and NPV hold only at a study's own prevalence." if given.ppv or given.npv else ""
    notes = [line(f"Not used: {', '.join(unused)}.{why}")] if unused else []
    if accuracy.sens and accuracy.spec and not accuracy.from_its_rates:
        notes.append(line("The ratios are used as printed, not worked out from the rates."))
    return GivenTest(accuracy, notes=tuple(notes))


def _with_bare_ratio(
    given: ResultArguments, lr: Estimate, context: Context, retype: Retype, prior: float | None
) -> GivenTest:
    """Alone, lr= is the ratio of what was seen. Among a test's figures, its size gives its sign."""
    rest = given.model_copy(update={"lr": None})
    positive = given.results[0] if given.results and not rest.has_figures else lr.value >= 1
    name = "lr_pos" if positive else "lr_neg"
    if getattr(given, name) or (len(given.results) > 1 and not rest.has_figures):
        cause = " is the ratio of one finding that was seen. Put another after "
        raise UserError(code("lr="), cause, code("then"), ".")
    if not positive and lr.value > 1 and not given.inverse:
        raise UserError(
            f"A ratio of {ratio(lr.value)} raises the probability, but the result is negative. ",
            *(code("lr="), " is the ratio of what was seen: for a negative, give ", code("lr-=")),
            ".",
            fixes=[Button("It is right as typed", retype(inverse=True))],
        )
    test = read_test(rest.model_copy(update={name: lr}), context, retype, prior)
    return test if rest.has_figures else replace(test, seen=positive)


def _incomplete(given: AccuracyArguments, accuracy: Accuracy, unused: list[str]) -> UserError:
    if given.ppv or given.npv:
        cause = "PPV and NPV are not a test's accuracy: they depend on the study's prevalence."
    elif accuracy.sens or accuracy.spec:
        cause = f"The {'specificity' if accuracy.sens else 'sensitivity'} is missing."
    elif unused:
        cause = f"The {unused[0]} does not say what each result means."
    else:
        cause = "The test is missing."
    return UserError(
        f"{cause} Give ", code("sens=90% spec=80%"), " or ", code("lr+=4.5 lr-=0.13"), "."
    )


def _from_figures(given: AccuracyArguments, prior: float | None) -> Accuracy:
    sens = _either(given.sens, given.fnr, "sensitivity", "false-negative rate")
    spec = _either(given.spec, given.fpr, "specificity", "false-positive rate")
    if given.ptest:
        sens, spec = _with_positive_rate(given.ptest.value, prior, sens, spec)
    up, down = given.lr_pos, given.lr_neg
    if sens and spec:
        accuracy = Accuracy.from_rates(sens, spec)
        try:
            _check_ratios_agree(up, down, sens.value, spec.value)
        except UserError:
            if not _pooled_apart(up, down, accuracy):
                raise
            return replace(accuracy, lr_pos=up or accuracy.lr_pos, lr_neg=down or accuracy.lr_neg)
        if not (accuracy.lr_pos and accuracy.lr_neg):
            raise UserError(
                "With those figures every patient gets the same result, so it says nothing."
            )
        # A pasted ratio may bring the only interval that there is.
        if (
            (up and up.interval)
            and (down and down.interval)
            and not (sens.interval or spec.interval)
        ):
            return replace(accuracy, lr_pos=up, lr_neg=down)
        return accuracy
    if (sens or spec) and (up or down):
        return _from_rate_and_ratio(sens, spec, up, down)
    return Accuracy(up, down, sens, spec)


def _pooled_apart(up: Estimate | None, down: Estimate | None, rates: Accuracy) -> bool:
    """Reviews pool ratios apart from rates, and studies add a half to an empty cell.

    A lone ratio with no interval was typed, not printed, and must agree.
    """
    if not ((up and down) or any(lr and lr.interval for lr in (up, down))):
        return False
    for printed, implied in ((up, rates.lr_pos), (down, rates.lr_neg)):
        if printed and implied:
            low, high = printed.limits
            near = min(low, printed.value / 2) <= implied.value <= max(high, printed.value * 2)
            if not (near or implied.value in (0, math.inf)):
                return False
            if (printed.value > 1) != (implied.value > 1):
                return False
    return bool(rates.lr_pos and rates.lr_neg)


def _slack(value: float, most: float = math.inf) -> float:
    """Half of the last digit: how far a printed figure may be from the one it rounds."""
    exponent = int(Decimal(repr(value)).normalize().as_tuple().exponent)
    return min(10.0 ** min(exponent, 0) / 2, most)


def _rate_limits(value: float) -> tuple[float, float]:
    slack = _slack(value, 0.005)
    return max(value - slack, 0), min(value + slack, 1)


def _either(
    rate: Estimate | None, error: Estimate | None, name: str, other: str
) -> Estimate | None:
    if rate and error:
        slack = max(_slack(rate.value, 0.005), _slack(error.value, 0.005))
        if abs(rate.value + error.value - 1) > slack + 1e-12:
            raise UserError(
                f"A {name} of {percent(rate.value)} and a {other} of {percent(error.value)} "
                "contradict each other: they must add up to 100%."
            )
    return rate or (error and error.complement())


def _with_positive_rate(
    overall: float, prior: float | None, sens: Estimate | None, spec: Estimate | None
) -> tuple[Estimate, Estimate]:
    if prior is None or sens is None:
        raise UserError("The overall positive rate needs one numeric prior and the sensitivity.")
    fpr = round((overall - prior * sens.value) / (1 - prior), 14)
    if spec:
        implied = prior * sens.value + (1 - prior) * (1 - spec.value)
        if abs(implied - overall) > _slack(overall, 0.005) + 1e-12:
            raise UserError(
                f"Those figures contradict each other: they imply that {percent(implied)} "
                f"test positive, not {percent(overall)}."
            )
        return sens, spec
    if not 0 <= fpr <= 1:
        low = prior * sens.value
        raise UserError(
            "That overall positive rate is impossible: with this prior and sensitivity it lies "
            f"between {percent(low)} and {percent(low + 1 - prior)}."
        )
    return sens, Estimate(fpr).complement()


def _check_ratios_agree(
    up: Estimate | None, down: Estimate | None, sens: float, spec: float
) -> None:
    def implied(name: str, se: float, sp: float) -> float:
        top, bottom = (se, 1 - sp) if name == "LR+" else (1 - se, sp)
        return top / bottom if bottom else math.inf

    for name, typed in (("LR+", up), ("LR−", down)):
        if typed:
            corners = [implied(name, *pair) for pair in product(*map(_rate_limits, (sens, spec)))]
            slack = _slack(typed.value)
            if not min(corners) - slack <= typed.value <= max(corners) + slack:
                raise UserError(
                    f"Those figures contradict each other: that sensitivity and specificity give "
                    f"{name} {ratio(implied(name, sens, spec))}, not {ratio(typed.value)}."
                )


def _from_rate_and_ratio(
    sens: Estimate | None, spec: Estimate | None, up: Estimate | None, down: Estimate | None
) -> Accuracy:
    """The typed ratios stand. One that is missing follows from the other and the rate."""
    if sens and up:
        se, sp = sens.value, 1 - sens.value / up.value if up.value else -1
    elif sens and down:
        se, sp = sens.value, (1 - sens.value) / down.value if down.value else -1
    elif spec:
        known = up.value * (1 - spec.value) if up else 1 - (down.value if down else 0) * spec.value
        se, sp = known, spec.value
    if not (0 < se <= 1 and 0 < sp <= 1):
        raise UserError(
            "Those figures contradict each other: no test has that rate and that ratio."
        )
    if up and down:
        _check_ratios_agree(None, down, round(se, 2), round(sp, 2))
    derived = Accuracy.from_rates(Estimate(se), Estimate(sp))
    return Accuracy(up or derived.lr_pos, down or derived.lr_neg, sens, spec)


def _check_direction(given: AccuracyArguments, accuracy: Accuracy, retype: Retype) -> None:
    if not (accuracy.lr_pos and accuracy.lr_neg):
        return
    up, down = accuracy.lr_pos.value, accuracy.lr_neg.value
    if (up > 1 and down > 1) or (up < 1 and down < 1):
        raise UserError(
            f"LR+ {ratio(up)} and LR− {ratio(down)} are impossible together: "
            "one must be above 1 and the other below."
        )
    counted = accuracy.sens and accuracy.sens.counts and accuracy.spec and accuracy.spec.counts
    if up >= 1 or given.inverse or counted:
        return
    fixes = [Button("It is right as typed", retype(inverse=True))]
    question = ""
    if guess := _likely_slip(given, accuracy):
        question = f" Did you mean {guess[0]}?"
        fixes.insert(0, Button(f"Use {guess[0]}", retype(**guess[1])))
    raise UserError(
        f"That test is worse than chance: a positive would lower the probability.{question}",
        fixes=fixes,
    )


def _likely_slip(
    given: AccuracyArguments, accuracy: Accuracy
) -> tuple[str, dict[str, Estimate | None]] | None:
    """A swap that makes the test better than chance, in words and as changed fields."""
    sens, spec = accuracy.sens, accuracy.spec
    if given.lr_pos and given.lr_neg and not (sens or spec):
        return "them the other way round", {"lr_pos": given.lr_neg, "lr_neg": given.lr_pos}
    if not (sens and spec and sens.value > spec.value) or given.lr_pos or given.lr_neg:
        return None
    if given.fpr and not given.spec:
        return f"specificity {percent(given.fpr.value)}", {"spec": given.fpr, "fpr": None}
    if given.spec and not given.fpr:
        return f"false-positive rate {percent(given.spec.value)}", {"fpr": given.spec, "spec": None}
    return None
