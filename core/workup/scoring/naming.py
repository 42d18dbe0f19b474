"""Which score a line names. A line that names none reads no score's file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from core.bayes.estimate import Estimate
from core.evidence.library import Library
from core.evidence.names import ClinicalTest
from core.evidence.patients import Patient
from core.evidence.terms import terms_of, tokens_of
from core.messages import Button, UserError
from core.workup.priors import total_of
from core.workup.reading.mention import Mention
from core.workup.reading.sentence import Sentence, read_sentence
from core.workup.scoring.name_words import YEARS_AS_A_TIME, whose_items, with_years_in_full

if TYPE_CHECKING:
    from core.workup.scoring.filling import Scoring

_LONGEST_NAME = 7  # words
_NO_SIGN_OF_IT = {"age", "male", "female", "rest"}
_GENERIC = "score rule criteria index algorithm calculator calculate calc scoring"
_FIRST_WORD = re.compile(r"[^\s:=,;?]+")
_LAST_QUESTION = re.compile(r"[.,;] ([\w -]{3,20})\?$")
_VERDICT = re.compile(r"(?:is )?(?:(neg(?:ative)?|-ve)|pos(?:itive)?|\+ve)\b(?! for)", re.I)


@dataclass(frozen=True)
class Named:
    tests: Sequence[ClinicalTest]  # "Wells" is two
    rest: str  # the line without the name, where the name leads it
    leads: bool
    sentence: Sentence
    text: str = ""  # the whole line

    def scorings(self, library: Library, prior: Estimate | None = None) -> "list[Scoring]":
        """One, unless the words leave it open which score is meant."""
        from core.evidence.score_files import load_score
        from core.workup.scoring.filling import fill

        found = []
        for test in self.tests:
            mention = next((m for m in self.sentence.mentions if _is_of(m, test)), None)
            stated = None
            if mention and not self.leads:
                total = total_of(mention, self.sentence, library.bands.get(test, ()))
                stated = (mention.value and mention.value.value) or (total and total.band.points)
            score, name = load_score(test, library), self.text.removesuffix(self.rest)
            found.append(fill(score, self.rest, library, stated or None, prior, name))
        whole = [one for one in found if one.spoken_of - {"age", "rest"} and not one.unread]
        heard = [one for one in found if one.spoken_of - {"age", "rest"}]
        # One that reads all that the others do, and more.
        fullest = [
            one
            for one in heard
            if all(one is other or set(one.unread) < set(other.unread) for other in found)
        ]
        likeliest = whole or fullest or (heard if not self.leads else [])
        # Beside a total, a swollen leg is not an item, and does not say which Wells is meant.
        return likeliest if len(likeliest) == 1 and not likeliest[0].sheet.stated else found

    def for_this_patient(self, scoring: "Scoring", library: Library) -> "Scoring":
        """A child's Centor goes on as McIsaac, which is the same items and a point for age."""
        from core.evidence.score_files import load_score_by_id
        from core.workup.scoring.filling import fill

        sheet = scoring.sheet
        if len(sheet.bars) != 1 or not (flag := sheet.bars[0]).adds or not flag.instead:
            return scoring
        if not scoring.patient.age:  # a button keeps the flag, and not the age
            return scoring
        text = self.rest
        for mention in self.sentence.mentions:
            if _is_of(mention, sheet.score.test):
                text = re.sub(re.escape(mention.words), flag.instead, text, flags=re.I)
        other = fill(load_score_by_id(flag.instead, library), text, library, prior=scoring.prior)
        if other.sheet.bars:
            return other
        if typed := sheet.stated:
            total = replace(typed, low=typed.low + flag.adds, high=typed.high + flag.adds)
            other = replace(other, sheet=replace(other.sheet, stated=total), contradicted=None)
            if not total.meets(other.sheet.by_items):
                return scoring
        return replace(other, in_place_of=sheet)


def _is_of(mention: Mention, test: ClinicalTest) -> bool:
    return test in mention.tests or bool(mention.band and mention.band.score is test)


def _mentioned(sentence: Sentence, library: Library) -> list[ClinicalTest]:
    spoken_of = {t for m in sentence.mentions for t in (*m.tests, m.band and m.band.score)}
    if library.score_files.keys().isdisjoint(spoken_of):
        return []
    return list(filter(spoken_of.__contains__, library.score_files))


def score_named(text: str, sentence: Sentence, library: Library) -> Named | None:
    in_full = with_years_in_full(library.phrasebook.written_down(text))
    if (in_full := _with_its_name_first(in_full, library)) != text:
        text, sentence = in_full, read_sentence(in_full, library, asking=True)
    mentioned = _mentioned(sentence, library)
    may_lead = _may_lead(text, sentence, library)
    if not (may_lead or mentioned):
        return None
    tests, rest, length = _leading(text, library) if may_lead else ([], text, 0)
    first = sentence.mentions[0] if sentence.mentions else None
    # "Heart" leads "heart failure" too, and "bacterial meningitis" is a disease before a score.
    covers = first and first.places[0] == 0 and first.places[-1] + bool(first.conditions) >= length
    is_a_heading = text.removesuffix(rest).rstrip().endswith(":")  # "HEART: hx suspicious"
    if (
        covers
        and not is_a_heading
        and not (
            mentioned or (first and first.neighbours and len(first.places) <= first.places[-1])
        )
    ):
        return None
    leads = bool(tests)
    conditions = [
        c for mention in sentence.mentions if not mention.tests for c in mention.conditions
    ]
    tests = [test for test in tests if test in mentioned] or tests or mentioned
    # "Calf swollen, Wells?" has nothing that speaks of the lungs.
    signs = [m for m in sentence.findings if m.tests.keys().isdisjoint(tests)]
    if not conditions and signs and all(m.stands_alone for m in signs):
        conditions = [t.implies for m in signs for t in m.tests if t.implies and not m.negated]
    tests = [test for test in tests if test.implies in conditions] or tests
    return Named(tests, rest, leads, sentence, text) if tests else None


def _with_its_name_first(text: str, library: Library) -> str:
    """A list of items may end with "HEART?"."""
    if text.count(",") < 2 or not (last := _LAST_QUESTION.search(text)):
        return text
    tests, rest, _ = _leading(last[1], library)
    return f"{last[1]}: {text[: last.start()]}" if tests and not rest else text


def asked_for_its_items(text: str, library: Library) -> "list[Scoring]":
    """Blank sheets, for a line such as "what's in CURB-65" that has nothing but the name."""
    name = whose_items(text)
    if not name or len(name.split()) > _LONGEST_NAME:
        return []
    named = score_named(name, read_sentence(name, library, asking=True), library)
    if not named or not named.leads or named.rest not in ("", "pregnant"):
        return []
    told = [m for m in named.sentence.mentions if m.is_explicit or _is_ambiguous(m)]
    if told and "score" not in named.sentence.words:
        return []  # "GBS criteria", "NEXUS criteria met"
    return named.scorings(library)


def _is_ambiguous(mention: Mention) -> bool:
    """As "GBS" is."""
    return bool(mention.tests and mention.conditions)


@cache
def _names(library: Library) -> dict[frozenset[str], list[ClinicalTest]]:
    names: dict[frozenset[str], list[ClinicalTest]] = {}
    for test in library.score_files:
        own = (test.id.replace("-", " "), test.name, *test.phrases.get("names", ()))
        subject = terms_of(test.implies.short if test.implies else "")
        bare = {terms_of(name) - terms_of(_GENERIC) for name in own}
        for terms in bare | {name | (subject - terms_of(_GENERIC)) for name in bare}:
            names.setdefault(terms, []).append(test)
    return names


@cache
def _name_terms(library: Library) -> frozenset[str]:
    return terms_of(_GENERIC).union({""}, *_names(library))


def _may_lead(text: str, sentence: Sentence, library: Library) -> bool:
    """Most lines name no score, and their first word shows it, alone and in its phrase."""
    word, tokens, terms = _FIRST_WORD.match(text), sentence.draft.tokens, _name_terms(library)
    if not (word and tokens) or tokens[0].term in terms:
        return True
    return tokens[0].word != word[0].lower() and _first_term(word[0]) in terms


@lru_cache(1024)
def _first_term(word: str) -> str:
    return next((token.term for token in tokens_of(word.replace("_", " "))), "")


@lru_cache(8)
def _leading(text: str, library: Library) -> tuple[list[ClinicalTest], str, int]:
    """The scores that the longest start of the line names, what follows, and its tokens' count."""
    for end in reversed(list(_word_ends(YEARS_AS_A_TIME.split(text)[0]))):
        tokens = tokens_of(text[:end].replace("_", " "))
        terms = [t.term for t in tokens if t.term and t.term not in terms_of(_GENERIC)]
        whole = len(set(terms)) == len(terms) and not any(t.value and not t.term for t in tokens)
        if whole and (tests := _names(library).get(frozenset(terms))):
            return tests, text[end:].removeprefix(" - ").lstrip(" :=,?\n"), len(tokens)
    return [], text, 0


def _word_ends(text: str) -> Iterator[int]:
    head = re.split(r"[:=,;?\n]| [\d.]+%", text, maxsplit=1)[0]
    return (word.end() for word in list(re.finditer(r"\S+", head))[:_LONGEST_NAME])


def to_work_out(
    text: str, sentence: Sentence, library: Library, prior: Estimate | None = None
) -> "list[Scoring]":
    """For a line that gives a score's items, or a total whose published figure would mislead.

    A question about a score, or a plain total, is the library's to answer.
    """
    if not (named := score_named(text, sentence, library)):
        return [] if prior else _for_its_outcome(text, sentence, library)
    if not named.rest:  # the library answers for a bare name, if it has any figures
        rowless = all(_has_no_rows(test, library) for test in named.tests)
        return named.scorings(library) if rowless else []
    if not prior and (compared := _compared(named, library)):
        return compared
    found = named.scorings(library, prior)
    if not named.leads and len(found) > 1:
        found = [one for one in found if one.sheet.unsafe][:1] or _with_items(found)
    fitted = [named.for_this_patient(one, library) for one in found]
    totalled = any(one.in_place_of and one.sheet.stated for one in fitted)
    return fitted if totalled or any(_needs_its_sheet(one, named, library) for one in found) else []


def _with_items(found: "list[Scoring]") -> "list[Scoring]":
    """Those to choose from, if the line is about a patient and gives no total."""
    counts = [len(one.spoken_of - _NO_SIGN_OF_IT) for one in found]
    if max(counts) < 2 or any(one.sheet.stated for one in found):
        return []
    return [one for one, count in zip(found, counts, strict=True) if count]


def _compared(named: Named, library: Library) -> "list[Scoring]":
    """ "Geneva or Wells?" names two scores that give one disease's probability, and no patient."""
    sentence = named.sentence
    findings = sentence.findings
    if len(findings) < 2 or sentence.priors or any(m.is_explicit or m.band for m in findings):
        return []
    banded = [
        [t for t in m.tests if t in library.bands and t in library.score_files] for m in findings
    ]
    shared = set.intersection(*({test.implies for test in tests} for tests in banded))
    tests = list(dict.fromkeys(t for tests in banded for t in tests if t.implies in shared))
    if sentence.asks_for_rates and not library.by_test.keys().isdisjoint(tests):
        return []
    if len(shared) != 1 or len(tests) < 2 or sentence.patient != Patient():
        return []
    return Named(tests, "", True, sentence).scorings(library)


def _for_its_outcome(text: str, sentence: Sentence, library: Library) -> "list[Scoring]":
    """ "PE mortality" names no score, and a score is all that the library has for it."""
    alone = {c for m in sentence.mentions for c in m.conditions if not library.count_for(c)}
    tests = [test for test in library.score_files if test.implies in alone] if alone else []
    if not tests or sentence.priors or sentence.strays:
        return []
    return Named(tests, text, False, sentence).scorings(library)


def _needs_its_sheet(scoring: "Scoring", named: Named, library: Library) -> bool:
    sheet, test = scoring.sheet, scoring.sheet.score.test
    mention = next((m for m in named.sentence.mentions if _is_of(m, test)), None)
    items = scoring.spoken_of - {"age"}
    if scoring.contradicted or "sheet-" in named.rest:
        return True
    if sheet.stated and not (mention and mention.band) and _has_no_card(scoring, library):
        return True
    if sheet.stated and not (sheet.score.formula and items):
        unplaced = sheet.score.formula and sheet.band and not sheet.band.prior
        counted = (named.leads and items) or (test.form == "test" and sheet.stated.low > 0)
        return bool(sheet.unsafe or counted or (unplaced and sheet.points) or not mention)
    if verdict := _VERDICT.match(named.rest) if named.leads and "rest" not in items else None:
        return bool(sheet.bars or (verdict[1] and sheet.band and sheet.band.positive))
    if not mention:  # "heart" and "years" are everyday words
        return len(scoring.spoken_of) > 1
    if _is_ambiguous(mention):
        if scoring.unread and len(items - _NO_SIGN_OF_IT) <= len(scoring.unread):
            return False
    elif _has_no_rows(test, library) and (items or named.sentence.findings == [mention]):
        return True
    if not named.leads and mention.is_explicit and not mention.uncertain:
        # "On the pill, can I PERC her out?" calls negative a rule that an item makes positive.
        fails = (
            sheet.score.is_rule
            and mention.state(test) == "absent"
            and sheet.band
            and sheet.band.positive
        )
        return bool(fails or (sheet.bars and mention.has_result))
    namesakes = (t for t in mention.tests if t.kind == "score" and t not in library.score_files)
    rows = (row for other in namesakes for row in library.by_test.get(other, ()))
    if (scoring.unread or not items) and any(
        not r.audience.excludes(scoring.patient) for r in rows
    ):
        return False  # PECARN has a rule for febrile infants too
    age = scoring.patient.age
    by_age = named.leads or (sheet.score.is_rule and sheet.band)  # "can I PERC a 52 year old"
    return bool(items or (by_age and scoring.spoken_of and age and age.low == age.high))


def _has_no_rows(test: ClinicalTest, library: Library) -> bool:
    return test not in library.by_test and test not in library.bands


def _has_no_card(scoring: "Scoring", library: Library) -> bool:
    """The library would offer an outcome's risk as a prior, and has no row for a range of risks."""
    score = scoring.sheet.score
    if score.test not in library.by_test:
        return bool(score.outcome) or score.test not in library.bands
    same = any(row.condition is score.condition for row in library.bands.get(score.test, ()))
    return bool(score.outcome) and (same or not scoring.prior)


def calculator_buttons(text: str, sentence: Sentence, library: Library) -> list[Button]:
    """For a question about a score that gives no total."""
    may_name_one = _mentioned(sentence, library) or with_years_in_full(text) != text
    if not (may_name_one and (named := score_named(text, sentence, library))):
        return []
    own = [m for m in named.sentence.mentions if any(_is_of(m, t) for t in named.tests)]
    if not own or any(m.is_explicit or m.band or m.row for m in own):
        return []
    if all(map(_is_ambiguous, own)) and sentence.unread[1:]:
        return []
    return [Button(f"Work out: {t.name}", f"/score {t.id.replace('-', '_')}") for t in named.tests]


def refuse_if_unsafe(text: str, library: Library) -> None:
    """For a command that takes a score's total and cannot show its sheet."""
    for scoring in to_work_out(text, read_sentence(text, library, asking=True), library):
        sheet = scoring.in_place_of or scoring.sheet
        unsafe = sheet.unsafe if sheet.stated or sheet.bars or scoring.contradicted else ""
        if cause := unsafe or ("" if sheet.score.test in library.by_test else sheet.no_prior):
            raise UserError(
                f"{sheet.score.short}: {cause}",
                fixes=[Button(f"See {scoring.sheet.score.short}", f"/score {scoring.sheet.words}")],
            )
