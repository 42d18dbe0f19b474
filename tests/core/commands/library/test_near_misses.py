"""A word that could belong to another test, joint, person or disease. All are model-written."""

import pytest

from tests.harness import ask


@pytest.mark.parametrize(
    ("words", "plain"),
    [
        ("cough, fever but normal vitals, pneumonia 10%", "normal vitals, pneumonia 10%"),
        ("dip negative for nitrites and leucocytes, UTI 50%", "LE and nitrite both neg, UTI 50%"),
        ("pretest prob 0.3 for iron deficiency ferritin 20", "iron deficiency 30% ferritin 20"),
        ("pretest 65% otitis, TM immobile", "otitis media 65%, TM immobile"),
        ("osteomyelitis 60% PTB neg", "diabetic foot osteomyelitis 60% PTB neg"),
        ("swollen calf, wells low, dimer neg", "wells DVT low, dimer neg"),
        ("urea 18 creat 80 UGIB 50%", "BUN 50 Cr 0.9 UGIB 50%"),
    ],
)
def test_it_reads_as_the_plain_wording_does(words, plain):
    assert ask(words).values["final"] == ask(plain).values["final"]


@pytest.mark.parametrize(
    ("words", "says", "never"),
    [
        ("febrile 39 but normal vitals, pneumonia 10%", "disagrees", "reported"),
        ("teen with sore throat, fatigue and splenomegaly", "Mononucleosis", "COVID"),
        ("anterior drawer ankle", "not in the library", "ACL"),
        ("syncope with no prodrome and abnormal ecg", "", "Sokolow"),
        ("chest pain reproducible on palpation, how likely ACS", "LR 0.24", "before testing"),
        ("purulent nasal discharge and tooth pain sinusitis?", "Not used: tooth pain", "raising"),
        ("no splenomegaly on palpation", "Splenomegaly", "aort"),
        ("lung point", "for the whole scan", "raising"),
        ("murphy negative cholecystitis", "does not exclude", "raising"),
        ("PE 10%, VQ normal", "LR 0.05", "LR+"),
        ("chf 30% BNP 1200", "Probably higher", "overstates"),
        ("FIT <10", "Add “symptomatic”", "raising"),
        ("3 week old fever 38.4 well appearing", "21.5%", "meningitis"),
        ("6 week old no fever", "", "16.6%"),
        ("6 week old temp 35.0", "", "16.6%"),
        ("6 week old fever, lethargic and mottled", "", "16.6%"),
    ],
)
def test_what_it_says(words, says, never):
    text = ask(words).text
    assert says in text
    assert never not in text


def test_meningitis_of_any_cause_is_no_prior_for_the_bacterial_kind():
    labels = [button.label for button in ask("CSF lactate 5 bacterial meningitis").all_buttons]
    assert "20%" in labels
    assert not any("Alert ED" in label for label in labels)
