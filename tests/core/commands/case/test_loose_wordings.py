"""Findings in a presenter's own words, with the shipped library. All are model-written."""

import pytest


@pytest.mark.parametrize(
    ("opening", "messages", "plain"),
    [
        ("ACS 20%", ["father had MI at 50, ST depressions"], "ST depression"),
        ("PE 20%", ["mom had a DVT, pleuritic CP, hemoptysis"], "pleuritic CP, hemoptysis"),
        ("PE 20%", ["LE doppler positive for DVT"], "LE doppler positive"),
        ("UTI 50%", ["UA +LE, nitrite neg, trace blood"], "LE positive, nitrite negative"),
        ("DVT 30%", ["L leg swelling", "Wells 3"], "leg swelling, Wells 3"),
        ("appendicitis 30%", ["guarding, no rigidity"], "guarding"),
        ("cholecystitis 30%", ["Murphy positive", "sono Murphy positive"], "Murphy positive"),
    ],
)
def test_a_presenter_gets_what_the_plain_wording_does(bot, opening, messages, plain):
    def final(lines):
        bot.send(f"/case {opening}")
        for line in lines:
            bot.send(f"/case add {line}")
        value = bot.send("/case show").values["final"]
        bot.send("/case close")
        return value

    assert final(messages) == final([plain])


def test_a_clause_of_everyday_words_is_listed(bot):
    bot.send("/case influenza 20%")
    assert "No figures: acute onset" in bot.send("/case add fever, cough, acute onset").text


def test_other_causes_have_only_the_room_that_the_likeliest_leaves(bot):
    bot.send("/case dissection 10%, ACS 50%")
    reply = bot.send("/case add tearing pain, pulse deficit, focal neuro deficit")
    assert "other: 40% (untouched; as the only cause, 20% at most)" in reply.text
