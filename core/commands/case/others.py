"""A result that shows a disease which the case does not list, and so cannot move it."""

from collections.abc import Collection, Iterator

from core.evidence.library import Library
from core.evidence.names import SCANS, Condition
from core.messages import Line, bold, line
from core.workup.fitting import rows_of
from core.workup.reading.mention import Mention
from core.workup.reading.sentence import Sentence


def other_diagnoses(
    sentence: Sentence, listed: Collection[Condition], library: Library
) -> list[Line]:
    rows = [row for condition in listed for row in library.rows_for(condition)]
    own = {row.test for row in rows}
    kin = {key for condition in listed for key in (condition.id, *condition.may_borrow)}
    kin.update(lender.id for condition in listed for lender in library.lenders(condition))
    uncounted = (
        m for m in sentence.findings if not (m.unusable or (m.verdict and rows_of(m, rows)))
    )
    shown = (condition for mention in uncounted for condition in _shown(mention, own))
    others = [c.short for c in dict.fromkeys(shown) if kin.isdisjoint({c.id, *c.stands_for})]
    if not (others and listed):
        return []
    return [line(bold(f"That points to {others[0]}."), " The figures here do not allow for it.")]


def other_shown(mention: Mention, condition: Condition) -> bool:
    """A scan's verdict is one disease, which neither is this one nor has it for a neighbour."""
    shown = list(_shown(mention, ())) if mention.verdict else []
    return bool(shown) and shown[0] is not condition and condition.id not in shown[0].stands_for


def _shown(mention: Mention, own: Collection[object]) -> Iterator[Condition]:
    if mention.verdict:
        if mention.said == ["positive"] and len(mention.verdict) == 1:  # "stones" could be any
            yield mention.verdict[0]
    elif len(mention.tests) < 4 and not (
        mention.neighbours or any(t in own for t in mention.tests)
    ):
        for test in mention.tests:
            is_decisive = test.kind in SCANS or (test.kind == "lab" and test.points_to)
            if is_decisive and test.implies and test.form == "test":
                yield from [test.implies] * (mention.state(test) == "present")
