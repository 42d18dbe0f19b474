"""A library row as a calculator's test."""

from core.evidence.library import Library
from core.workup.accuracy import GivenTest, ResultArguments
from core.workup.cautions import Circumstances, caution_lines
from core.workup.outcomes import Applied
from core.workup.row_wording import perfect_rate_caveat, source_note, unreviewed


def library_test(given: ResultArguments, shelf: Library) -> GivenTest:
    row, reading = shelf.findings[given.test or ""], given._reading
    results = [Applied(row, positive) for positive in given.results or (True,) * row.stratum]
    cautions = [] if reading.has_cautions else caution_lines(results, Circumstances(), shelf)
    warnings = (*reading.warnings, *cautions)
    return GivenTest(
        row.accuracy,
        (
            source_note(row),
            *perfect_rate_caveat(row),
            *dict.fromkeys(warnings),
            *reading.remarks,
            *unreviewed([row]),
        ),
        row,
        () if row.audience.children_only else tuple(shelf.thresholds_for(row.condition)),
        {"condition": row.condition.name, "finding": row.finding, **reading.values},
        seen=row.stratum or None,
        reading=reading,
        warnings=warnings,
    )
