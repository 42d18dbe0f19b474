"""A study's report that says more than "positive" or "negative" leaves its result open."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.evidence.library import Library
from core.evidence.names import PICTURES, SCANS, ClinicalTest, Condition, Kind
from core.evidence.phrases import BREAKS, NEGATORS, Found
from core.evidence.terms import terms_of
from core.workup.reading.draft import JOINS, Draft
from core.workup.reading.mention import ANOTHER_STUDY, Mention

_PLAIN = {"acute", "definite", "obvious", "evidence", "sign", "signs", "focal", "new", "seen"}
_NOT_CT = re.compile(
    r"\b(?:us[sg]?|ultrasound|pocus|sono|echo|doppler|duplex|fast|tvus"
    r"|[ac]xr|x[ -]?r|kub|film|radiograph)"
)
_UNSEEN = re.compile(r"(?:appendix|ovar\w+) (?:was )?not (?:visuali|identif|seen)")
_ENDS = (*BREAKS, *JOINS)


def read_headings(draft: Draft, seen: Sequence[Found]) -> None:
    """Right heart strain can be seen on an ECG, an echo or a CT: the last one named says which."""
    for mention in draft.mentions:
        kinds = {test.kind for test in mention.tests}
        if len(kinds) > 1 and kinds.issubset(PICTURES) and mention.stands_alone:
            sentence = next(own for own in draft.stretches("stop") if mention.places[0] in own)
            earlier = (one for one in seen if sentence[0] <= one.places[0] < mention.places[0])
            named = (_kinds_named(one) for one in sorted(earlier, key=lambda one: -one.places[0]))
            if kind := next((own for own in named if len(own) == 1 and own <= kinds), None):
                mention.tests = {t: says for t, says in mention.tests.items() if t.kind in kind}


def _kinds_named(found: Found) -> set[Kind]:
    return {thing.kind for thing, _ in found.phrase.meanings if isinstance(thing, ClinicalTest)}


def read_other_studies(draft: Draft) -> None:
    """An adnexal mass on a scan is not the one that is felt, and its figures are not the same."""
    for first, second in pairwise(list(draft.mentions)):
        between = draft.tokens[first.places[-1] + 1 : second.places[0]]
        link = [t.role or t.word for t in between if t.role == "shows" or t.word == "on"]
        study, sign = (first, second) if link == ["shows"] else (second, first)
        kinds = {test.kind for test in study.tests}
        is_a_study = (
            kinds and kinds.issubset(PICTURES) and not (study.has_result or study.stands_alone)
        )
        adjoin = link in (["shows"], ["on"]) and len(between) < 4
        if (
            adjoin
            and is_a_study
            and sign.stands_alone
            and all(test.kind not in kinds for test, says in sign.tests.items() if says != "names")
        ):
            if whole := {t: says for t, says in sign.tests.items() if t.kind in kinds}:
                sign.tests, sign.uncertain = whole, True  # it is part of a sign on that scan
                draft.mentions.remove(study)
            else:
                sign.unusable = sign.unusable or ANOTHER_STUDY
    if " ct " in f" {draft.text} ":
        _read_signs_on_ct(draft)


def _read_signs_on_ct(draft: Draft) -> None:
    """In "CT: ureteric stone, no hydronephrosis" no ultrasound was done, nor an X-ray."""
    for sentence in draft.stretches("stop"):
        is_ct = False
        for mention in draft.tests_in(sentence):
            kinds = {test.kind for test in mention.tests}
            if "ct" in mention.words.split():
                is_ct = True
            elif not mention.stands_alone or _NOT_CT.search(mention.words):
                is_ct &= kinds.isdisjoint(SCANS)
            elif is_ct and (kinds == {"ultrasound"} or _is_a_films(mention)):
                mention.unusable = mention.unusable or ANOTHER_STUDY


def _is_a_films(mention: Mention) -> bool:
    return all("X-ray" in test.name for test in mention.tests)


def read_reports(draft: Draft, library: Library) -> None:
    for study in draft.mentions:
        tests = [test for test in study.tests if test.kind in PICTURES]
        if not (tests and (study.is_explicit or study.stands_alone)):
            continue
        rest = _rest_of_report(draft, study)
        if all(study.state(test) != "absent" for test in tests):
            hedges = ("chronic",) if draft.asking else ("chronic", "vs", "versus", "artifact")
            study.uncertain |= any(draft.word(p) in hedges for p in rest if p not in draft.spent)
            study.uncertain |= not draft.asking and draft.word(rest[0] - 1) in ("vs", "versus")
            continue
        uses = {row.condition for test in tests for row in library.by_test.get(test, ())}
        # In "US ovary not seen" it is the organ that was missed.
        unseen = (p for p in rest if p and draft.word(p) == "not seen" and draft.is_telling(p - 1))
        study.uncertain |= not study.stands_alone and any(unseen)
        study.uncertain |= bool(_UNSEEN.search(" ".join(map(draft.word, rest))))
        study.uncertain |= _denies_only_part(draft, study, rest) or (
            not draft.asking and _is_taken_back(draft, rest, set(study.verdict) or uses)
        )


def _rest_of_report(draft: Draft, study: Mention) -> Sequence[int]:
    ends = (p for p in range(study.places[-1], len(draft.tokens)) if draft.word(p) in (".", "!"))
    return range(study.places[0], next(ends, len(draft.tokens)))


def _denies_only_part(draft: Draft, study: Mention, rest: Sequence[int]) -> bool:
    """As "no central PE" does, or the "normal" of "ECG normal axis"."""
    ends = (place for place in rest if place > study.places[-1] and draft.role(place) in _ENDS)
    clause = range(study.places[0], next(ends, rest[-1] + 1))
    denial = next((p for p in clause if draft.role(p) in (*NEGATORS, "normal")), None)
    if denial is None:
        return False
    if draft.role(denial) == "normal":
        following = denial + 1
        return following in clause and not draft.role(following) and draft.is_telling(following)
    diseases = (m for m in draft.mentions if m.diseases and denial < m.places[0] in clause)
    last = study.places[-1]
    between = range(denial + 1, last if last > denial else next(diseases, study).places[0])
    words = (draft.tokens[place] for place in between if place not in study.places)
    own = terms_of(study.name)
    return any(token.term and token.word not in _PLAIN and token.term not in own for token in words)


def _is_taken_back(draft: Draft, rest: Sequence[int], uses: set[Condition]) -> bool:
    """As in "no PE on the left, PE on the right" and "clear, but CT shows consolidation"."""
    turn = next((place for place in rest if draft.word(place) == "but"), None)
    if turn and any(draft.is_telling(p) and not draft.role(p) for p in rest if p > turn):
        return True
    if any(draft.word(place) == "limited" for place in rest):
        return True
    later = [clause for clause in draft.stretches(*BREAKS) if rest[0] < clause[0] <= rest[-1]]
    return any(
        not (mention.unusable or mention.tests or uses.isdisjoint(mention.conditions))
        for clause in later
        if not any(draft.role(place) in (*NEGATORS, "negative") for place in clause)
        for mention in draft.mentions
        if mention.places[0] in clause
    )
