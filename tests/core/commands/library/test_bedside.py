"""Questions as they are asked, from the patient to the probability."""

import pytest

from core.bayes.update import posterior
from core.context import Services
from core.inline import suggest
from tests.harness import FROZEN, Bot, ask_frozen, refusal
from tests.pictures import check_picture

NO_DATABASE = Services("unused://", library_folder=FROZEN)
ask, press = ask_frozen, Bot(NO_DATABASE).press
SHIPPED = Bot(Services("unused://"))  # for faults that were mended in the library's data
DIMER_NEGATIVE = 0.03 / 0.41


@pytest.mark.parametrize("start", ["", "/lookup ", "/pretest ", "/posterior ", "/explain "])
@pytest.mark.parametrize(
    ("words", "prior", "ratio"),
    [
        ("d dimer negative PE 20%", 0.2, DIMER_NEGATIVE),
        ("PE 20%, dimer 0.3 mg/L", 0.2, DIMER_NEGATIVE),
        ("ferritin 42 iron deficiency pretest 50%", 0.5, 1.8),
        ("wells 4.5, d-dimer negative, PE?", 0.23, DIMER_NEGATIVE),
        ("I think 1 in 5 for PE and the d-dimer is not raised", 0.2, DIMER_NEGATIVE),
    ],
)
def test_the_number_comes_at_once(start, words, prior, ratio):
    reply = ask(start + words)
    assert reply.values["final"] == pytest.approx(posterior(prior, ratio))
    assert "unreviewed" in reply.text and {"condition", "finding"} <= reply.values.keys()


def test_a_score_that_gives_the_prior_is_named():
    reply = ask("wells 4.5, d-dimer negative, PE?")
    assert (reply.values["score"], reply.values["points"]) == ("wells_pe", 4.5)
    assert "Above the 1.8% threshold" in reply.text and "Kline" in reply.text


@pytest.mark.parametrize(
    "words", ["ct head within 6 hrs SAH sens", "LR for BNP 350", "ferritin 30 sens?"]
)
def test_a_label_with_no_figure_of_its_own_is_a_question(words):
    assert "finding" in ask(words).values


def test_inline_leads_with_the_answer():
    assert "20% → 1.8%" in suggest("d dimer negative PE 20%", NO_DATABASE)[0].title


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("BNP 350", "BNP >100 pg/mL"),
        ("BNP 100", "BNP ≤100 pg/mL"),
        ("BNP 20 pmol/L", "BNP ≤100 pg/mL"),
        ("BNP 40 pmol/L", "BNP >100 pg/mL"),
        ("synovial wbc 60k", "Synovial WBC >50,000"),
        ("synovial wbc 30000", "Synovial WBC ≥25,000"),
        ("pulsus 14 tamponade", "Pulsus paradoxus >10"),
        ("HbA1c 49", "HbA1c ≥6.5%"),
        ("temp 101.5F pneumonia", "Fever"),
        ("ferritin 25", "Ferritin 25 to <35"),
        ("negative CT at 4 hours SAH", "Head CT within 6 h negative"),
        ("negative CT SAH", "Head CT, any time negative"),
    ],
)
def test_a_value_or_a_time_picks_its_row(words, state):
    assert ask(words).text.startswith(state)


def test_two_units_that_disagree_are_asked_about():
    reply = refusal("d-dimer 60 PE 20%", ask)
    assert press(reply, "60 ng/mL").values["final"] < 0.2 < press(reply, "60 mg/L").values["final"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("d-dimer negative PE 20% 30%", "two probabilities"),
        ("d-dimer negative PE 20% 7", "What is 7?"),
        ("d-dimer pending PE 20%", "no result yet"),
        ("d-dimer equivocal PE 20%", "in doubt"),
        ("BNP 350 mmol/L 20%", "can't use"),
        ("BNP 900 negative 20%", "disagree"),
        ("psa screening positive 3%", "not for screening"),
        ("fever present appendicitis 45yo 40%", "for children"),
        ("d-dimer negative chronic PE 20%", "Use them?"),
        ("second heart sound positive aortic stenosis 30%", "what you mean"),
    ],
)
def test_what_could_change_the_answer_is_never_passed_over(words, cause):
    assert cause in refusal(words, ask).text


def test_a_row_for_children_needs_a_child():
    assert "for children" in refusal("fever appendicitis 40%", ask).text
    assert ask("fever appendicitis 40% in a 9 year old").values["final"] > 0.4


def test_a_score_and_its_item_count_once():
    alone = ask("wells DVT 3, d-dimer negative").values["final"]
    assert ask("wells DVT 3, active cancer, d-dimer negative").values["final"] == alone


def test_library_findings_allow_for_overlap_and_typed_figures_multiply():
    words = "pneumonia 20%: HR 110, RR 26, crackles"
    reply = ask(words)
    assert reply.values["final"] == pytest.approx(
        posterior(0.2, 3.47, 2.79**0.5**0.5, 2.42 ** (1 / 3**0.5))
    )
    assert reply.values["independent"] == pytest.approx(posterior(0.2, 3.47, 2.79, 2.42))
    assert "If independent" in reply.text and "final_lo" not in reply.values
    assert ask(f"/posterior {words} independent").values["final"] == reply.values["independent"]
    typed = ask("/posterior prior=20% lr=3.47 then lr=2.79")
    assert (
        typed.values["final"] == typed.values["independent"]
        and "Allowing for overlap" in typed.text
    )


def test_explain_names_both_and_draws_the_counts_that_it_states():
    reply = ask("/explain mammogram positive 0.5%")
    assert "1,147" in reply.text and "43 have breast cancer" in reply.text
    assert "in 100" not in reply.text
    assert {"43 with the condition", "1,104 without it"} <= set(check_picture(reply.plot))


@pytest.mark.parametrize(
    ("prior", "zone"), [("1%", "below the threshold"), ("15%", "test"), ("60%", "cannot settle it")]
)
@pytest.mark.parametrize("stakes", ["", " treat=50%"])
def test_a_gate_is_asked_what_its_negative_does(prior, zone, stakes):
    reply = ask(f"/threshold d-dimer pe prior={prior}{stakes}")
    assert reply.values["zone"] == zone and "do not test" not in reply.text.lower()
    assert posterior(reply.values["stop_up_to"], DIMER_NEGATIVE) == pytest.approx(0.018)
    check_picture(reply.plot)


def test_a_positive_that_all_but_settles_it_is_not_called_open():
    negative, positive = SHIPPED.send("/threshold CTPA PE 30%").text.splitlines()[1:3]
    assert "stays open" in negative and positive.endswith("above 1.8%")


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("kocher 3 of 4", "73%"),
        ("torsion 40% absent flow on doppler 14M", "Testicular torsion, given"),
        ("10mo, UTI 7%, nitrite positive", "UTI, given"),
        ("52F HR 88 sat 98 no other risk factors can i perc her", "PERC: positive"),
        ("staph aureus bacteremia how many have endocarditis", "10.1%"),
        ("febrile neonate meningitis rate", "Bacterial meningitis, before testing"),
        ("prevalence of UTI in a circumcised 6 week old boy with fever", "2.4%"),
        ("cardiac syncope", "strongest first"),
        ("lrinec 3, nec fasc maybe 25%", "25% → "),
        ("SAH 10%, headache since yest, CT negative", "after 6 h"),
        ("neg head CT 4 hrs after thunderclap", "Head CT within 6 h negative"),
        ("HIDA", "Biliary atresia · "),
    ],
)
def test_it_answers_without_a_second_message(words, shown):
    reply = SHIPPED.send(words)
    assert reply.ok and shown in reply.text


def test_a_total_whose_two_schemes_disagree_about_the_threshold_shows_both():
    lines = SHIPPED.send("Wells 3, d-dimer negative, PE?").text.splitlines()
    assert lines[2] == "But as Wells PE unlikely (two-level): 8% → 0.63%, below 1.8%."
    assert lines[2] in SHIPPED.send("wells PE: HR 110, surgery, rest no, d-dimer negative").text
    assert "But as" not in SHIPPED.send("Wells 5, d-dimer negative, PE?").text


def test_a_sweep_takes_a_sentence():
    assert ask("/sweep d dimer PE").values["negative"][0] == pytest.approx(
        posterior(0.1, DIMER_NEGATIVE)
    )


@pytest.mark.parametrize(
    "words",
    [
        "prerenal 60% FENa 3%",
        "/posterior FENa 3%, prerenal vs ATN 60%",
        "lower GI bleed 60% melena",
        "syncope 60% tongue biting",
        "peripheral vertigo 60% HINTS central",
    ],
)
def test_a_prior_for_the_other_side_of_a_comparison_is_turned_round(words):
    reply = SHIPPED.send(words)
    assert not reply.ok and "its prior is 40%" in reply.text
    assert "40% →" in SHIPPED.press(reply, "Use for").text


def test_a_prior_belongs_to_the_side_that_it_stands_beside():
    assert "30% →" in SHIPPED.send("syncope with tongue biting, epileptic seizure 30%").text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("80% sure it's not PE, d-dimer positive", "probability that it is PE"),
        ("PE 20% CTPA positive for pneumonia", "not in the library"),
        ("appendicitis 40% CT shows diverticulitis", "for Appendicitis"),
        ("cholecystitis 30% ultrasound shows gallstones", "Gallstones. Its prior would be"),
        ("heart failure 30%, 40, BNP normal", "What is 40?"),
        ("hemorrhagic stroke 30% CT negative", "Its prior would be 30%"),
        ("PE 20% CTPA: no central PE", "Which do you mean?"),
        ("PE 20% CT positive for pneumonia", "not in the library"),
        ("heart failure patient, PE 20%, BNP 500", "for PE"),
        ("appendicitis 30% CT positive for ovarian cyst", "not in the library"),
        ("UTI 50% dipstick positive for glucose", "did not read"),
        ("pneumonia 20% CRP 100 to 20", "can't use"),
        ("H pylori 30% stool antigen negative on PPI", "proton pump"),
        ("celiac 10% tTG negative, gluten free diet", "gluten-free"),
        ("HIV 1% rapid test negative 1 week after exposure", "exposure"),
        ("MI 20% ST elevation with LBBB", "LBBB"),
        ("PE 20% d-dimer negative on apixaban", "anticoagulants"),
        ("SAH 20%, CT head negative, headache 2 weeks ago", "this long after onset"),
        ("MI 20% troponin negative 2 hours after onset", "within 3 hours of onset"),
        ("ferritin 62 in ckd, iron deficiency 50%", "chronic kidney disease"),
        ("nihss 5 stroke risk", "not in the library"),
        ("maddrey bili 4.2 inr 1.8", "not in the library"),
        ("PE 20% d-dimer 400 DDU", "can't use 400 ddu"),
        ("PE 20% HR 130 in a 2 year old", "for adults"),
        ("GCA 30% ESR normal on prednisone", "steroids"),
        ("UTI 50% asymptomatic, nitrite positive", "without symptoms"),
        ("MI 20% troponin 60 ng/L, repeat 8 ng/L", "8 ng/l"),
    ],
)
def test_no_number_is_given_where_the_row_would_mislead(words, cause):
    reply = SHIPPED.send(words)
    assert not reply.ok and cause in reply.text


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("SAH 10% CT negative after 6 hours", "Head CT after 6 h negative"),
        ("pneumonia 20% normal vitals, HR 110", "given Heart rate >100"),
        ("ATN 50% FENa 2% off diuretics", "given FENa >1%"),
        ("appendicitis 40% Alvarado 7/10", "Alvarado score ≥7"),
        ("MI 20% troponin 5 ng/L", "troponin T <14"),
        ("heart failure 40% JVP up 6 cm", "given Jugular venous distension"),
        ("heart failure 40% lungs clear", "given No crackles"),
        ("CAD 30% positive stress test", "Exercise ECG"),
        ("pneumonia 20% HR in the 110s", "given Heart rate >100"),
        ("cirrhosis 30% platelets 2.5 lakh", "Platelet count ≥160"),
        ("pneumonia 20% in a heart failure patient with crackles and S3", "Pneumonia, given"),
        ("PAD 30% ABI high", "What was the result?"),
        ("pneumonia 30% CXR no consolidation", "Chest X-ray negative"),
        ("MI 30% worse with a deep breath", "given Pleuritic pain"),
        ("UTI 30% large LE", "esterase positive"),
        ("colorectal cancer 3% FIT negative, anemia", "(FIT) <10 µg/g"),
        ("heart failure 30% furosemide 40 BNP normal", "given BNP ≤100"),
        ("genexpert negative TB", "Sputum Xpert"),
        ("breast cancer 30% mammogram negative, has a lump", "Diagnostic mammogram negative"),
    ],
)
def test_everyday_wording_finds_the_right_row(words, state):
    assert state in SHIPPED.send(words).text
