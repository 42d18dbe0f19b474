"""Which condition a question is about: the one that it names, or that its findings imply."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from core.evidence.library import Library
from core.evidence.names import Condition
from core.evidence.phrases import BREAKS
from core.evidence.rows import Finding
from core.evidence.spelling import MEDICAL_ENDING
from core.evidence.terms import terms_of
from core.messages import Button, UserError, clip
from core.workup.fitting import BAND_TERMS, fit, rows_of
from core.workup.outcomes import Applied
from core.workup.panels import composites_in
from core.workup.reading.mention import Mention
from core.workup.reading.sentence import Sentence

# How the condition was arrived at. Only an exact one goes into a calculation unasked.
Certainty = Literal["exact", "assumed", "only", "related"]
_FEW_USES = 3
_STUDIES = ("lab", "imaging", "ultrasound", "score")  # a sign or a symptom has more uses than rows
_BARE_MODALITY = 4  # "CT" names this many tests or more, and implies no disease


def findings_for(sentence: Sentence, condition: Condition) -> list[Mention]:
    """ "Ascites" is a finding for cirrhosis, and the condition for shifting dullness."""
    return [
        mention
        for mention in sentence.mentions
        if mention.band or (mention.tests and not _names(mention, condition))
    ]


def _names(mention: Mention, condition: Condition) -> bool:
    return condition in mention.conditions and not mention.has_result


def _answerable(sentence: Sentence, condition: Condition, library: Library) -> float:
    return sum(_weights(sentence, condition, library))


def _weights(sentence: Sentence, condition: Condition, library: Library) -> Iterator[float]:
    """One for each finding that it has figures for. A score breaks a tie: it sums up the others."""
    rows = library.rows_for(condition)
    same = library.lenders(condition)
    yield from (
        1 + any(test.kind == "score" for test in mention.tests) / 2
        for mention in findings_for(sentence, condition)
        if rows_of(mention, rows)
        or (mention.band and mention.band.condition in same)
        or any(library.bands[t][0].condition in same for t in mention.tests if t in library.bands)
    )
    wholes = composites_in(sentence.findings, library)
    yield from (len(whole.all_of) for whole in wholes if whole.implies is condition)


def _best(sentence: Sentence, conditions: Sequence[Condition], library: Library) -> list[Condition]:
    """Those with figures for the most findings, without one that only stands for an earlier one."""
    if len(distinct := dict.fromkeys(conditions)) < 2:
        return [c for c in distinct if any(_weights(sentence, c, library))]
    counts = {c: _answerable(sentence, c, library) for c in distinct}
    most = max(counts.values(), default=0)
    best: list[Condition] = []
    for condition, count in counts.items():
        if count == most > 0 and not any(condition in library.lenders(kept) for kept in best):
            best.append(condition)
    return best


def _implied_by(mention: Mention, library: Library) -> list[Condition]:
    """ "Egophony" means pneumonia. "CT" and "D-dimer" have many uses, whatever one of them is."""
    tests = [test for test in mention.tests if test in library.by_test or test in library.bands]
    stated = [test for test in tests if mention.tests[test] != "names"]
    implied = [test.implies for test in stated or tests]
    few = len(set(implied)) < _BARE_MODALITY
    return [c for c in implied if c] if few and (stated or all(implied)) else []


def is_specific(mention: Mention) -> bool:
    """It names one study, or a sign of one disease."""
    few = len(mention.tests) < _BARE_MODALITY
    return few and any(test.kind in _STUDIES or test.implies for test in mention.tests)


def conditions_meant(
    sentence: Sentence, has_prior: bool, library: Library
) -> tuple[list[Condition], Certainty]:
    found, certainty = _candidates(sentence, has_prior, library)
    # Beside pleuritic pain, "Wells" is the score for embolism.
    hints = {c for mention in sentence.findings if mention.stands_alone for c in mention.related}
    signs = (m for m in sentence.findings if found[1:] and m.stands_alone and not m.is_explicit)
    hints = hints or {test.implies for mention in signs for test in mention.tests if test.implies}
    hinted = [condition for condition in found if condition in hints and certainty == "exact"]
    return hinted or found, certainty


def _candidates(
    sentence: Sentence, has_prior: bool, library: Library
) -> tuple[list[Condition], Certainty]:
    naming = [m for m in sentence.mentions if not (m.tests and m.has_result)]
    # The SBP in "ascitic PMN 300 SBP" is no blood pressure.
    diseases = [
        m for m in naming if not (m.band or m.stands_alone) and (m.conditions or not m.tests)
    ]
    # In "heart failure patient, PE 20%, BNP 500" the 20% is for no other condition.
    owners = [
        m for m in diseases if m.has_prior and (m.conditions or _best(sentence, m.related, library))
    ]
    pure, naming = owners or diseases, owners or [*diseases, *naming]
    by_id = [thing.condition for m in sentence.mentions if (thing := m.row or m.band)]
    named = [c for mention in naming for c in mention.conditions]
    verdicts = [c for c in named if any(c in mention.verdict for mention in sentence.findings)]
    if verdicts and not by_id:
        _check_it_is_what_was_asked(sentence, verdicts[0], pure, library)
    asked = [m for m in pure if _ends_a_question(m, sentence)]
    if verdicts and asked:  # "gallstones on US, bilirubin 2.4, duct stone?"
        verdicts = asked[-1].conditions
    elif has_prior and verdicts:  # "appendicitis 40%, CT shows diverticulitis" is about the first
        verdicts = next(m.conditions for m in naming if m.conditions)
    if found := _best(sentence, by_id or verdicts or named, library):
        if form := _form_for_its_test(sentence, found[0], library):
            return [form], "exact"
        # "Osteo" beside a diabetic foot ulcer is the kind that more of the findings are for.
        hinted = [c for mention in diseases for c in mention.related]
        kinds = [c for c in hinted if hinted.count(c) > 1 and not by_id]
        if kinds and (narrower := _best(sentence, [*found, *kinds], library))[0] not in found:
            return narrower, "exact" if _implied(sentence, (), library) == narrower else "related"
        # A word that was not read may make it another disease, as in "chronic pancreatitis".
        qualified = any(m.neighbours and found[0] in m.conditions for m in diseases)
        return found, "related" if qualified and not by_id else "exact"
    if found := _best(sentence, sentence.within_names, library):
        return found, "exact"
    near = _best(sentence, [c for mention in pure for c in mention.related], library)
    named_outright = [m for m in pure if m.conditions and not _is_background(m, sentence, library)]
    # A diabetic foot ulcer is where a probe to bone is done, and no rival diagnosis.
    is_setting = all(
        not m.conditions
        and (
            _is_background(m, sentence, library)
            or _is_a_detail(m, sentence)
            or any(c.short.lower().endswith(f" {m.words}") for c in near)  # "torsion"
        )
        for m in pure
    )
    # A probe to bone says which osteomyelitis is meant, and an eardrum which otitis.
    kinds_of = [word for condition in near for word in condition.name.lower().split()[1:]]
    is_setting |= all(any(word.startswith(m.words) for word in kinds_of) for m in pure)
    # HINTS is done only in vertigo, so the stroke beside it is a central cause of that.
    borrowed = {key for m in pure for condition in m.conditions for key in condition.may_borrow}
    batteries = (t for m in sentence.findings for t in m.tests if t.includes and t.kind != "lab")
    is_setting |= any(test.implies and test.implies.id in borrowed for test in batteries)
    # "Stroke" and "vertigo" together name what neither does alone.
    said = [c for mention in diseases for c in mention.related]
    is_setting |= len(near) > 0 and all(said.count(c) > 1 for c in near)
    implied = _implied(sentence, (), library) if near and is_setting else []
    if implied and set(implied) <= set(near):
        return implied, "exact"
    if form := next(filter(None, (_form_for_its_test(sentence, c, library) for c in named)), None):
        return [form], "exact"
    if near or named_outright:
        implied = [c for mention in sentence.findings for c in _implied_by(mention, library)]
        hinted = [c for mention in sentence.findings for c in mention.related]
        likelier = ([c for c in near if c in clues] for clues in (implied, hinted))
        return next(filter(None, likelier), near), "related"
    return _unnamed(sentence, has_prior, bool(pure), library)


def _check_it_is_what_was_asked(
    sentence: Sentence, shown: Condition, diseases: Sequence[Mention], library: Library
) -> None:
    """Gallstones on a scan are no answer to a question about cholecystitis."""
    neighbours = (m for m in diseases if shown in m.related and shown not in m.conditions)
    asked = next((c for m in neighbours for c in m.conditions if library.count_for(c)), None)
    is_kin = asked and asked.id in (*shown.stands_for, *shown.may_borrow)
    if asked and not (is_kin or _best(sentence, [asked], library)):
        raise UserError(
            f"No figure is for {asked.in_a_sentence} from {shown.in_a_sentence} alone.",
            fixes=[Button(clip(f"All findings: {asked.short}"), f"/lookup {asked.short}")],
        )


def _form_for_its_test(sentence: Sentence, wider: Condition, library: Library) -> Condition | None:
    """A troponin's figures are for MI. A normal one outweighs what else is said of an ACS, but no
    soft finding may seem to outweigh a raised one."""
    for form in map(library.conditions.__getitem__, wider.covers):
        rows = [row for row in library.rows_for(form) if row.test.kind == "lab"]
        for mention in (m for m in sentence.findings if not rows_of(m, library.rows_for(wider))):
            found = fit(mention, rows, sentence.patient, frozenset(), library)
            lr = found.ratio if isinstance(found, Applied) else None
            if lr and (lr.value < 1 or len(sentence.findings) == 1):
                return form
    return None


def _ends_a_question(mention: Mention, sentence: Sentence) -> bool:
    after = mention.places[-1] + 1
    after += sentence.draft.word(after) in ("ruled out", "excluded", "likely")
    return sentence.draft.role(after) == "question"


def _is_queried(mention: Mention, sentence: Sentence) -> bool:
    """As in "?torsion", "torsion?" and "CXR for perforation"."""
    draft, before = sentence.draft, mention.places[0] - 1
    is_led = draft.role(before) == "question" or draft.word(before) == "for"
    is_terse = len(sentence.mentions) == 2 and len(sentence.words) < 4 and before >= 0
    return is_led or is_terse or sentence.asks_for_rates or _ends_a_question(mention, sentence)


def _is_a_detail(mention: Mention, sentence: Sentence) -> bool:
    """As the knee is in "synovial WBC 62k, hot knee, pretest 25%"."""
    draft = sentence.draft
    clause = next(own for own in draft.stretches(*BREAKS) if mention.places[0] in own)
    is_asked = mention.has_prior or draft.role(clause[-1] + 1) == "question"
    has_result = any(m.is_explicit for m in sentence.findings)
    return has_result and not (is_asked or draft.word(mention.places[0] - 1) in ("for", "of"))


def _is_background(mention: Mention, sentence: Sentence, library: Library) -> bool:
    """As the COPD is in "COPD patient, BNP 50"."""
    draft, first, last = sentence.draft, mention.places[0], mention.places[-1]
    told = draft.word(last + 1) in ("pt", "patient") or draft.word(first - 1) in (
        "known",
        "post",
        "with",
        "w",
    )
    groups = (library.groups[key] for key in sentence.patient.groups)
    is_a_group = any(mention.words in group.words for group in groups)
    return not mention.has_prior and (told or is_a_group or bool(mention.unusable))


def _unnamed(
    sentence: Sentence, has_prior: bool, hints_at_another: bool, library: Library
) -> tuple[list[Condition], Certainty]:
    rows = [row for m in sentence.findings for t in m.tests for row in library.by_test.get(t, ())]
    unknown = _unknown_words(sentence, rows)
    if _asks_about_what_is_lacking(sentence, unknown, library):
        return [], "exact"
    if whole := [
        test.implies for test in composites_in(sentence.findings, library) if test.implies
    ]:
        return whole[:1], "assumed"
    if found := _implied(sentence, unknown, library):
        names = (found[0].short, *found[0].aliases)  # "rapid flu" holds its disease's name
        beside = _is_beside_the_prior(sentence, unknown) if has_prior else unknown
        doubt = (
            beside
            or hints_at_another
            or (_lacking(sentence, found[0], library) > 1 and not has_prior)
        )
        sure = not doubt or any(terms_of(name) <= sentence.terms for name in names)
        return found, "exact" if sure else "assumed"
    if pattern := _fitting_most(sentence, rows, unknown):
        return pattern, "assumed"
    if unknown[1:] or (unknown and unknown[0] == sentence.words[0]):
        return [], "exact"
    if _says_why_it_was_sent(sentence):
        rows = [row for row in rows if row.test in sentence.findings[0].tests]
    uses = sorted({row.condition: 0 for row in rows}, key=lambda c: -len(library.by_condition[c]))
    # "Head CT after a thunderclap" hints at one of its uses.
    hints = {condition for mention in sentence.mentions for condition in mention.related}
    hints = {row.condition for row in rows if _is_for_this_infant(row, sentence)} or hints
    # A fever beside a throbbing headache is no choice between migraine and tension headache.
    hints = {c for c in hints if not (c.is_a_comparison and _lacking(sentence, c, library) > 0)}
    if hinted := _best(sentence, [c for c in uses if c in hints], library):
        if _is_a_vague_guess(sentence, hinted[0], library):
            return [], "exact"
        sure = has_prior and not (unknown or hints_at_another)
        return hinted, "only" if hinted[1:] else "exact" if sure else "assumed"
    if any(m.related and _is_queried(m, sentence) for m in sentence.mentions if not m.tests):
        return [], "only"
    found = _best(sentence, uses, library)
    return (
        found if found and _is_the_only_reading(sentence, found, unknown, library) else []
    ), "only"


def _is_a_vague_guess(sentence: Sentence, guess: Condition, library: Library) -> bool:
    """Of the many cancers, weight loss has figures for one, and the dysphagia beside it none."""
    hinting = [mention for mention in sentence.mentions if guess in mention.related]
    if not all(len(m.related) > _FEW_USES and _ends_a_question(m, sentence) for m in hinting):
        return False
    told = (m for m in sentence.findings if m.stands_alone and not m.is_explicit)
    return bool(hinting) and any(
        not rows_of(mention, library.rows_for(guess)) for mention in told if mention not in hinting
    )


def _fitting_most(
    sentence: Sentence, rows: Sequence[Finding], unknown: Sequence[str]
) -> list[Condition]:
    """In "toddler, vomiting, sunken eyes, no tears" two uncommon signs are of one condition."""
    findings = sentence.findings
    if len(findings) < 2 or len(unknown) > 2 or "vs" in sentence.words:
        return []
    votes = Counter(
        condition
        for mention in findings
        if mention.stands_alone and len(uses := _uses(mention, rows, sentence)) <= _FEW_USES
        for condition in uses
    )
    fitting = [c for c, count in votes.items() if count > 1 and not c.is_a_comparison]
    # A large spleen is no sign of what a sore throat and fatigue are counted for.
    signs = (m for m in findings if m.stands_alone and not m.is_explicit)
    for sign in (m for m in signs if all(test.kind == "exam" for test in m.tests)):
        if 0 < len(uses := _uses(sign, rows, sentence)) <= _FEW_USES:
            fitting = [condition for condition in fitting if condition in uses]
    return fitting if len(fitting) == 1 and votes[fitting[0]] * 2 >= len(findings) else []


def _uses(mention: Mention, rows: Sequence[Finding], sentence: Sentence) -> set[Condition]:
    own = (row for row in rows if row.test in mention.tests)
    return {row.condition for row in own if not row.audience.excludes(sentence.patient)}


def _is_for_this_infant(row: Finding, sentence: Sentence) -> bool:
    """A test that has figures for babies of this age is most likely asked about for those."""
    who = row.audience
    for_infants = who.ages and who.ages.high <= 1 and row.test.kind in _STUDIES
    return bool(for_infants and who.fits(sentence.patient))


def _is_beside_the_prior(sentence: Sentence, unknown: Sequence[str]) -> bool:
    """Then it may be the disease that the prior is for. A labelled prior has left the words."""
    words = sentence.words
    places = [n for n, word in enumerate(words) if "%" in word] or [-1, len(words)]
    # A long clause of its own, such as "3 months of hand swelling", describes the patient.
    clauses = sentence.draft.stretches(*BREAKS)
    told = {p for own in clauses if len(own) > 3 and set(own).isdisjoint(places) for p in own}
    near = {p for n in places for p in range(max(n - 2, 0), min(n + 3, len(words)))}
    return any(words[place] in unknown for place in near - told)


def _asks_about_what_is_lacking(
    sentence: Sentence, unknown: Sequence[str], library: Library
) -> bool:
    """ "SOFA 9, bili 4" is about a score that has no figures, and not about bilirubin."""
    first = sentence.findings[0].tests if sentence.findings else {}
    usable = (t.kind not in _STUDIES or t in library.by_test or t in library.bands for t in first)
    return not any(usable) or any(len(w) > 6 and MEDICAL_ENDING.search(w) for w in unknown)


def _implied(sentence: Sentence, unknown: Sequence[str], library: Library) -> list[Condition]:
    """A test with one use keeps it, whatever else is said of the patient."""
    plain = [m for m in sentence.findings if not (unknown[1:] and m.neighbours)]
    stated = [c for m in plain if m.is_explicit for c in _implied_by(m, library)]
    return _best(sentence, stated or [c for m in plain for c in _implied_by(m, library)], library)


def _lacking(sentence: Sentence, condition: Condition, library: Library) -> float:
    return len(sentence.findings) - _answerable(sentence, condition, library)


def _is_the_only_reading(
    sentence: Sentence, found: Sequence[Condition], unknown: Sequence[str], library: Library
) -> bool:
    """ "Cannot bear weight, fever, ESR 52" is not about whichever disease has rows for fever."""
    findings = sentence.findings
    if _lacking(sentence, found[0], library) > 0 and not _says_why_it_was_sent(sentence):
        return False
    if any(test.kind in _STUDIES for mention in findings for test in mention.tests):
        return not unknown or len(found) <= _FEW_USES
    # "Chest pain" is a complaint, though one study counts it in syncope.
    complaint = any(mention.related and not mention.is_explicit for mention in findings)
    return not (complaint or unknown or sentence.asks_for_pretest)


def _says_why_it_was_sent(sentence: Sentence) -> bool:
    """As the symptom does in "ANA 1:160, just fatigue"."""
    if not sentence.findings:
        return False
    first, *rest = sentence.findings
    told = all(not m.is_explicit and all(t.kind == "history" for t in m.tests) for m in rest)
    return told and first.has_result and is_specific(first)


def _unknown_words(sentence: Sentence, rows: Sequence[Finding]) -> list[str]:
    """They may name a disease or a test that the library lacks: "calf squeeze" is no echo."""
    unread = [token for run in sentence.unread for token in run]
    described = frozenset[str]().union(*(row.context for row in rows if unread))
    # A population may mention a biopsy, and "temporal artery biopsy" is still another test.
    beside = frozenset[str]().union(*(mention.neighbours for mention in sentence.findings))
    named_so = (terms_of(row.condition.name).union(row.terms) for row in rows if beside)
    described -= beside.difference(*named_so)
    return [token.word for token in unread if token.term not in described | BAND_TERMS]
