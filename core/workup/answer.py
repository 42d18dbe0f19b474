"""A workup as a whole reply, with its picture and its other views."""

from collections.abc import Sequence
from typing import Annotated

from core.context import Context
from core.messages import (
    Button,
    Line,
    Reply,
    Table,
    UserError,
    first_that_fits,
    in_rows,
)
from core.numbers import percent, ratio
from core.parsing.arguments import command_line
from core.parsing.kinds import Choice
from core.plots.branches import Branch
from core.plots.curve import Curve
from core.plots.nomogram import Nomogram
from core.plots.pen import Plot
from core.plots.people import People
from core.plots.tree import Tree
from core.workup import labels
from core.workup.accuracy_wording import result_word, sign
from core.workup.patient import PatientArguments, Workup, read_workup
from core.workup.wording import (
    answer_lines,
    caveats,
    detail_lines,
    maths_lines,
    workup_values,
)

LABELLED_STOPS = 8
VIEWS = {
    "curve": "Curve",
    "nomogram": "Nomogram",
    "people": "1,000 people",
    "tree": "Tree",
    "maths": "Show the maths",
}
VIEW = Choice(
    "view",
    ("show", "plot"),
    help=", ".join(VIEWS),
    words={view: view for view in VIEWS}
    | {
        "path": "curve",
        "fagan": "nomogram",
        "icons": "people",
        "icon array": "people",
        "math": "maths",
    },
)


class PosteriorArguments(PatientArguments):
    view: Annotated[str, VIEW] = "curve"


def posterior(given: PosteriorArguments, context: Context) -> Reply:
    workup = read_workup("posterior", given, context)
    chained = len(workup.findings) > 1
    views = {"curve": "Path", "maths": VIEWS["maths"]} if chained else dict(VIEWS)
    if not chained and not workup.frequencies:
        del views["people"], views["tree"]
    elif not chained and workup.frequencies and workup.frequencies.total > 1000:
        views["people"] = "People"
    buttons = [
        Button(label, command_line("posterior", given, view=view))
        for view, label in views.items()
        if view != given.view
    ]
    if (row := workup.test.row) and not chained and context.services.library.siblings(row)[1:]:
        prior = labels.PRIOR.write(workup.prior)
        buttons.append(Button("Other figures", f"/lookup like={row.id} prior={prior}"))
    if given.view not in views:
        need = "one test" if chained else "both of the test's results, and counts below a billion"
        raise UserError(f"The {given.view} view needs {need}.", fixes=buttons)
    details = maths_lines(workup) if given.view == "maths" else detail_lines(workup)
    lead = [*answer_lines(workup), *details, *caveats(workup, given.view == "maths")]
    return Reply(
        with_notes(lead, workup),
        workup_plot(workup, given.view),
        in_rows(buttons, 2),
        workup_values(workup),
    )


def with_notes(body: Sequence[Line | Table], workup: Workup) -> Sequence[Line | Table]:
    """A long chain gives its sources as links alone."""
    rows = {test.notes[0]: test.row for test in workup.tests if test.row}
    notes = [note for note in workup.notes if note not in body and note not in rows]
    if not rows:
        return [*body, *notes]
    from core.workup.row_wording import source_links, source_notes  # library only

    sources = (source_notes(rows.values()), [source_links(rows.values())])
    return first_that_fits([*body, *own, *notes] for own in sources)


def workup_plot(workup: Workup, view: str) -> Plot:
    if len(workup.findings) > 1:
        return _path(workup)
    bare = bool(workup.findings) and workup.findings[0].bare
    row = workup.test.row

    def subject(positive: bool) -> str:
        return f"{row.condition.short}, {row.state(positive)}" if row else ""

    branches = tuple(
        Branch("finding" if bare else result_word(positive), positive, lr, after, subject(positive))
        for positive, after in workup.branches.items()
        if (lr := workup.test.accuracy.ratio(positive))
    )
    if view in ("people", "tree") and (counts := workup.frequencies):
        return (People if view == "people" else Tree)(counts, branches[0])
    return (Nomogram if view == "nomogram" else Curve)(workup.prior, branches)


def _path(workup: Workup) -> Plot:
    names = []
    for number, finding in enumerate(workup.findings, 1):
        result = "" if finding.bare else sign(finding.positive)
        if len(workup.findings) > LABELLED_STOPS:  # the text has what would crowd the picture
            names.append(f"{number}. {result}".strip())
        elif row := finding.test.row:
            names.append(row.state(finding.positive))
        else:
            names.append(f"{number}. LR{result} {ratio(finding.ratio.value)}")
    named = workup.from_library
    lead = (
        f"{named.row.condition.short}: from"
        if named and named.row
        else f"{len(names)} results take"
    )
    move = f"{percent(workup.prior.value)} to {percent(workup.chain.final.value)}"
    return workup.chain.plot(f"{lead} {move}", "Prior", names)
