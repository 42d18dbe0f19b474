"""A bedside question's doubts, gaps and remarks, in words and buttons."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from core.bayes.estimate import Estimate
from core.bayes.update import overlapping, posterior
from core.evidence.library import Library
from core.evidence.names import SCANS, Condition
from core.evidence.rows import Finding, Row
from core.evidence.terms import Token, terms_of
from core.messages import Button, Line, UserError, bold, clip, italic, line
from core.numbers import percent
from core.workup import labels
from core.workup.cautions import (
    Circumstances,
    caution_lines,
    hallmark_line,
    outweighed,
    overruling_line,
    uncounted_hallmarks,
    withheld_lines,
)
from core.workup.fitting import rows_of
from core.workup.outcomes import AT_ANY_AGE, CHANGED, FAR_PAST, Applied, Doubt, Fit, NoFigures
from core.workup.question import Question, questions_in
from core.workup.reading.mention import Mention
from core.workup.reading.sentence import Sentence, read_sentence
from core.workup.row_wording import cite, option_labels, row_labels
from core.workup.subject.coverage import is_specific

MOST_CONDITIONS = 12
MOST_SUGGESTIONS = 4
LineFor = Callable[[Question], str]
_OF_PREGNANCY = "preterm prelabor preeclampsia ectopic gestational"
_UNDERSTATED = {
    FAR_PAST: ("Probably higher: {} is far past the cut-off,", " so the ratio understates it."),
    AT_ANY_AGE: ("Add the age.", " Without it, this is the weakest of the age groups' ratios."),
}
_A_CHANGE = "The ratio is for one value. The change is not counted, and may mean far more."


def lookup_line(words: str, prior: Estimate | None = None, more: str = "") -> str:
    given = f"prior={labels.PRIOR.write(prior)}" if prior else ""
    return " ".join(filter(None, ["/lookup", words, given, more]))


def question_line(question: Question) -> str:
    return lookup_line(question.words, question.prior)


def one_prior(sentence: Sentence, labelled: Estimate | None) -> Estimate | None:
    priors = list(dict.fromkeys(filter(None, [labelled, *sentence.priors])))
    if len(priors) > 1:
        both = " and ".join(percent(min(prior.value, 1)) for prior in priors[:2])
        raise UserError(f"That has two probabilities, {both}. Give one, as the prior.")
    if priors and not 0 <= priors[0].limits[0] <= priors[0].limits[1] <= 1:
        raise UserError("The prior must lie between 0% and 100%.")
    return priors[0] if priors else None


def read_question(words: str, prior: Estimate | None, library: Library) -> list[Question]:
    sentence = read_sentence(words, library, asking=True)
    if questions := questions_in(sentence, one_prior(sentence, prior), library):
        return questions
    raise not_in_library(sentence, library)


def ask_condition(questions: Sequence[Question]) -> Line:
    more = " Add its name if it is not below." if len(questions) > MOST_CONDITIONS else ""
    lead = "The library has that for" if questions[0].certainty != "related" else "The nearest are"
    return line(f"{lead} {len(questions)} conditions. ", bold("Which condition?"), more)


def condition_buttons(questions: Sequence[Question], line_for: LineFor) -> list[Button]:
    buttons = []
    for question in questions[:MOST_CONDITIONS]:
        settled = question.doubt is None and (question.applied or question.total)
        to = line_for(question) if settled else ""
        buttons.append(Button(question.condition.short, to or rows_line(question)))
    return buttons


def rows_in(question: Question) -> list[Finding]:
    """Every row that its findings could mean."""
    doubted = [o.row for f in question.fits.values() if isinstance(f, Doubt) for o in f.options]
    lacking = [row for gap in question.gaps.values() for row in gap.rows]
    return list(dict.fromkeys([*(applied.row for applied in question.applied), *doubted, *lacking]))


def rows_line(question: Question) -> str:
    rows = rows_in(question)
    return lookup_line(f"like={rows[0].id}" if rows else question.condition.short, question.prior)


def check_settled(question: Question, line_for: LineFor, library: Library) -> None:
    """Before a calculation: asks about one doubt, or says why there is nothing to calculate."""
    if numbers := question.sentence.loose if question.start else question.sentence.strays:
        raise _stray(question, numbers[0])
    rest = ""
    if question.rival and question.prior:
        rest = f" If it is that or {question.rival}, its prior is {percent(question.prior.value)}."
    if found := question.doubt:
        mention, doubt = found
        fixes = doubt_buttons(question, line_for)
        name = doubt.about(mention.name, mention.words)
        asked = doubt.question.removeprefix(f"{name}: ")
        raise UserError(
            f"{name} · {question.condition.short}.{rest} {asked[0].upper()}{asked[1:]}", fixes=fixes
        )
    if not question.applied:
        raise no_figures(question, library)
    _check_not_outweighed(question, line_for, library)
    if question.certainty != "exact" and not _has_one_reading(question):
        name = question.condition.name
        exact = replace(question, certainty="exact")
        if question.prior and not rest:
            rest = f" Its prior would be {percent(question.prior.value)}."
        unread = clip(", ".join(question.unread), 60)
        lead = f"I did not read “{unread}”. " if unread else ""
        raise UserError(
            f"{lead}The library's figures are for this condition: {name}.{rest} Use them?",
            fixes=[
                Button(
                    clip(f"Use for {question.condition.short}"), line_for(exact) or rows_line(exact)
                )
            ],
        )


def _has_one_reading(question: Question) -> bool:
    """Several findings that are all of one condition, in a line that speaks of nothing else."""
    named = (m for m in question.sentence.mentions if not m.tests)
    is_whole = not (question.unread or question.gaps or any(named))
    return question.certainty == "assumed" and is_whole and len(question.applied) > 1


def _check_not_outweighed(question: Question, line_for: LineFor, library: Library) -> None:
    """A number that fell while a hallmark went uncounted would reassure, and be wrong."""
    ratios = [one.ratio.value for one in question.applied if one.ratio]
    has_risen = math.prod(ratios) >= 1
    if question.hallmarks and not has_risen:
        warning = warnings(question, library)[0]
    elif ratios and (results := question.overruled_by(has_risen, library)):
        warning = overruling_line(results)
    else:
        return
    raise UserError(
        *warning,
        " I have no figures for it here, so I give no probability.",
        fixes=[Button("Answer without it", line_for(question) or rows_line(question))],
    )


def warnings(question: Question, library: Library) -> list[Line]:
    """What belongs beside the answer, and not among the notes."""
    # A withheld finding has its own words, and with nothing counted there is no "rest".
    told = {row.test for gap in question.gaps.values() if gap.is_withheld for row in gap.rows}
    hallmarks = question.hallmarks.values() if question.applied or question.doubt else ()
    names = list(dict.fromkeys(test.abnormal for test in hallmarks if test not in told))
    lines = [
        *([hallmark_line(names, question.condition.short)] if names else []),
        *withheld_lines(question.fits.values()),
        *outweighed_in(question),
        *(line(bold(_A_CHANGE)) for one in question.applied if _has_risen(one)),
        *(_understated(one) for one in question.applied if one.aside in _UNDERSTATED),
        *caution_lines(
            question.applied,
            Circumstances(question.sentence, question.sentence.patient),
            library,
        ),
    ]
    return list(dict.fromkeys(lines))


def _understated(applied: Applied) -> Line:
    lead, rest = _UNDERSTATED[applied.aside]
    return line(bold(lead.format(applied.value)), rest)


def _has_risen(applied: Applied) -> bool:
    return applied.aside == CHANGED and applied.row.test.kind == "lab"


def outweighed_in(question: Question) -> list[Line]:
    counted = question.applied if question.start else ()
    return outweighed([(one.row, one.ratio.value) for one in counted if one.ratio])


def if_in_the_prior(question: Question) -> list[Line]:
    """Clinicians mean either by "pretest", and a negative test then seems to raise the chance."""
    ratios = [(one.row.test, one.ratio.value) for one in question.applied if one.ratio]
    signs = [test for test, _ in ratios if test.kind in ("history", "exam") and test.form != "test"]
    tests = [
        lr for test, lr in ratios if test.kind in ("lab", "exam", *SCANS) and test not in signs
    ]
    is_whole = len(tests) + len(signs) == len(ratios)
    if not (question.prior and question.sentence.asks_for_pretest and tests and signs and is_whole):
        return []
    prior = question.prior.value
    lead = f"If your {percent(prior)} allowed for the symptoms and signs already: "
    return [line(lead, bold(percent(posterior(prior, *overlapping(tests)))))]


def doubt_buttons(question: Question, line_for: LineFor) -> list[Button]:
    assert question.doubt
    mention, doubt = question.doubt
    chosen = [question.choosing(mention, option) for option in doubt.options]
    return [
        Button(label, (option.is_usable and line_for(choice)) or rows_line(choice))
        for label, option, choice in zip(
            option_labels(doubt.options), doubt.options, chosen, strict=True
        )
    ]


def _stray(question: Question, number: Token) -> UserError:
    assert number.value
    fixes = []
    if (
        not question.start
        and question.applied
        and not question.doubt
        and 1 < number.value.low < 100
    ):
        prior = Estimate(number.value.low / 100)
        fixes = [Button(f"A prior of {percent(prior.value)}", lookup_line(question.words, prior))]
    return UserError(
        f"What is {number.word.strip()}? Put a value beside its test, and write a prior with %.",
        fixes=fixes or [Button("See the figures", rows_line(question))],
    )


def no_figures(question: Question, library: Library) -> UserError:
    """The library has the test for this condition, and cannot use what was typed."""
    gaps = sorted(question.gaps.items(), key=lambda gap: not gap[1].rows)
    if not gaps:
        cause = "That gives the probability before testing. Add a test and its result."
        return UserError(cause, fixes=[_all_findings(question.condition, question.start)])
    mention, gap = gaps[0]
    fixes = [Button("See what is reported", rows_line(question))]
    if (total := question.unused_total(library)) and total.band.probability:
        band = total.band
        fixes.insert(
            0, Button(clip(f"Use {percent(band.probability)} · {band.label}"), lookup_line(band.id))
        )
    if gap.is_withheld:
        return UserError(bold(gap.reason), fixes=fixes)
    reason = gap.reason or "it is not in the library"
    return UserError(f"{mention.name} · {question.condition.short}: {reason}.", fixes=fixes)


def _all_findings(condition: Condition, prior: Estimate | None = None) -> Button:
    return Button(clip(f"All findings: {condition.short}"), lookup_line(condition.short, prior))


def not_in_library(sentence: Sentence, library: Library) -> UserError:
    """Says what is missing. Its buttons only look things up: a near miss enters no calculation."""
    meant = sorted(sentence.mentions, key=lambda mention: not mention.has_prior)
    named = [c for mention in meant if not mention.tests for c in mention.conditions]
    near = [c for mention in sentence.mentions for c in (*mention.conditions, *mention.related)]
    offered = [c for c in dict.fromkeys([*named, *near]) if library.count_for(c)][:2]
    # Another disease's figures for "fever" or "ECG" are no near miss.
    specific = [m for m in sentence.findings if not (near or sentence.unread) or is_specific(m)]
    everything = [row for m in specific for t in m.tests for row in library.by_test.get(t, ())]
    rows = [row for mention in sentence.findings for row in rows_of(mention, everything)]
    rows = list({row.condition: row for row in reversed(rows)}.values())[::-1]
    rows = rows[: MOST_SUGGESTIONS - len(offered)]
    # With no disease named, what is lacking is whatever has no row at all.
    lacking = [m for m in sentence.findings if named or library.by_test.keys().isdisjoint(m.tests)]
    things = sentence.quoted(lacking) or sentence.quoted(sentence.findings)
    what = f"“{clip(', '.join(things), 60)}”" if things else ""
    where = f" for {named[0].short}" if named else ""
    cause = (
        f": it has nothing on {what}{where}"
        if what
        else f": it has nothing{where}"
        if where
        else ""
    )
    fixes = [_all_findings(condition) for condition in offered]
    fixes += [
        Button(name, lookup_line(row.id)) for name, row in zip(row_labels(rows), rows, strict=True)
    ]
    offer = " It has these, which are not what you asked for:" if fixes else ""
    # A refusal must not seem to make light of a high-riding testis.
    uncounted: dict[Mention, Fit] = dict.fromkeys(sentence.findings, NoFigures())
    warnings = (
        bold(f"{test.abnormal} points to {condition.short}. ")
        for condition in offered
        for test in uncounted_hallmarks(uncounted, condition, library).values()
        if condition.id in test.points_to
    )
    return UserError(
        *islice(warnings, 1),
        f"That is not in the library{cause}.{offer}",
        fixes=fixes or [Button("List the conditions", "/lookup conditions")],
    )


def spelling_remark(sentence: Sentence) -> list[Line]:
    words = ", ".join(sentence.corrected)
    return [line(italic(f"Spelling read as: {clip(words, 80)}"))] if words else []


def unread_remark(words: Sequence[str]) -> list[Line]:
    return [line(italic(f"Not used: {clip(', '.join(words), 120)}"))] if words else []


def value_phrase(applied: Applied) -> str:
    aside = f" ({applied.aside})" if applied.aside not in ("", *_UNDERSTATED) else ""
    return f"{applied.row.test.name} {applied.value}{aside}" if applied.value else ""


def group_remark(sentence: Sentence, rows: Sequence[Row], library: Library) -> list[Line]:
    """What was said of the patient that can change a figure, and that none of `rows` speaks of."""
    if not (sentence.patient.groups or sentence.patient.age):
        return []
    named = (library.groups[key] for key in sorted(sentence.patient.groups))
    special = [g for g in named if g.changes_priors or not (g.is_setting or g.ages or g.sex)]
    heeded = {group for row in rows for group in (*row.audience.only, *row.audience.setting)}
    described = frozenset[str]().union(*(row.context for row in rows if special))
    described |= terms_of("pregnant") if described & terms_of(_OF_PREGNANCY) else frozenset()
    found = [terms_of(mention.words) for mention in sentence.findings if special]
    others = [
        group.label
        for group in special
        if group.words and group not in heeded
        if not any(
            terms_of(words) <= described or terms_of(words) in found for words in group.words
        )
    ]
    age = sentence.patient.age
    if age and not any(row.audience.ages and not row.audience.is_for_any_adult for row in rows):
        studied = " ".join(f"{row.population} {row.condition.name}" for row in rows).lower()
        if "older" in sentence.patient.groups and not re.search("older|elder", studied):
            others.append("older people")
        elif age.high <= 18 and age.low < 13 and not re.search("child|infant|boy|girl", studied):
            others.append("children")
    remark = f"The figures are not specific to {' or '.join(others)}."
    return [line(italic(remark))] if others and rows else []


def remarks(question: Question, library: Library) -> list[Line]:
    """How the words were read, where that could surprise."""
    lines = []
    if total := question.total:
        unit = "point" if total.points == 1 else "points"
        points = "" if total.points is None else f" ({total.points:g} {unit})"
        lines.append(
            line(f"Prior from {total.band.label}{points}: ", *cite(total.band, short=True))
        )
    if values := ", ".join(filter(None, map(value_phrase, question.applied))):
        lines.append(line(f"Taken as: {values}"))
    lines += group_remark(question.sentence, [applied.row for applied in question.applied], library)
    return [*lines, *spelling_remark(question.sentence)]


def not_used(question: Question) -> list[Line]:
    """It goes straight after the answer, which may be the worse for it."""
    names: dict[str, list[str]] = {}
    for mention, gap in question.gaps.items():
        if gap.reason and not gap.is_withheld:
            reason = "ratio not reported" if gap.state else gap.reason
            names.setdefault(reason, []).append(gap.state or mention.name)
    skipped = [f"{' and '.join(alike)} ({reason})" for reason, alike in names.items()]
    return unread_remark([*skipped, *question.unread])
