"""Reactions, replies, mentions and deep links, and groups that hide their members."""

import pytest

from bot.telegram.links import link_to
from core.messages import Chat
from tests.fakes.telegram_script import says
from tests.fakes.telegram_world import BOT, text_of
from tests.harness import ask

pytest_plugins = ["tests.fakes.telegram_fixtures"]

MRI = "/posterior prior=0.03 sens=0.804 fpr=0.3"
DAY = 86400


async def heard(telegram, room=None):
    await telegram.settle()
    return [text_of(message) for message in (room or telegram.room).from_bot]


async def test_a_reaction_is_not_an_edit(telegram):
    fake, room = telegram.fake, telegram.room
    asked = [fake.say(room, "/quiz"), fake.say(room, MRI)]
    await telegram.settle()
    fake.press(room.from_bot[-1], "Nomogram")
    await telegram.settle()
    before = room.from_bot
    for message in asked:
        fake.react(message)
    await telegram.settle()
    assert room.from_bot == before


async def test_an_edit_back_to_the_first_text_is_an_edit(telegram):
    asked = telegram.fake.say(telegram.room, "/echo a")
    for word in "bab":
        telegram.fake.edit(asked, f"/echo {word}")
        assert await heard(telegram) == [f"echo {word}"]
    telegram.fake.react(asked)
    telegram.fake.calls.clear()
    await telegram.settle()
    assert not telegram.fake.called("edit")


@pytest.mark.parametrize(("line", "days"), [("/keep a", 4), ("/echo a", 8)])
async def test_a_reaction_to_a_forgotten_message_gets_no_answer(telegram, line, days):
    old = telegram.room.add(telegram.fake.user("ana"), text=line)
    old["date"] -= days * DAY
    telegram.fake.react(old)
    assert await heard(telegram) == []


@pytest.mark.parametrize("direct", [False, True])
async def test_a_reply_to_the_case_adds_to_it(telegram, direct):
    fake = telegram.fake
    room = fake.private("ana") if direct else telegram.room
    fake.say(room, "/case DVT 17%")
    await telegram.settle()
    fake.reply(room.from_bot[-1], "d-dimer negative")
    added = (await heard(telegram, room))[-1]
    fake.say(room, "/case show")
    shown = (await heard(telegram, room))[-1]
    assert "d-dimer" in added.lower() and "d-dimer" in shown.lower()


async def test_a_reply_may_name_what_to_do_with_the_case(telegram):
    telegram.fake.reply((await telegram.say("/case DVT 20%")).handle, "Add swelling lr=4")
    assert "1. swelling: LR 4" in (await heard(telegram))[-1]
    telegram.fake.reply(telegram.room.from_bot[-1], "Undo")
    assert "Removed" in (await heard(telegram))[-1]


async def test_a_reply_to_an_earlier_case_leaves_the_present_one_alone(telegram):
    first = await telegram.say("/case DVT 17%")
    await telegram.say("/case close")
    await telegram.say("/case PE 15%")
    before = (await telegram.say("/case show")).text
    telegram.fake.reply(first.handle, "d-dimer negative")
    assert "no longer here" in (await heard(telegram))[-1]
    assert (await telegram.say("/case show")).text == before


async def test_a_reply_to_any_other_answer_is_a_new_question(telegram):
    fake, room = telegram.fake, telegram.room
    answer = (await telegram.say(MRI)).handle
    colleague = fake.say(room, "any thoughts?", "ben")
    topic = room.add(BOT, forum_topic_created={"name": "Ward", "icon_color": 1})
    for to, text in ((answer, "Thanks!"), (answer, "👍"), (colleague, "pe"), (topic, "pe")):
        fake.reply(to, text)
    fake.reply(answer, "/weather")
    fake.reply(answer, "prior 20% lr 4")
    assert (await heard(telegram))[2:] == [ask("prior 20% lr 4").text]


@pytest.mark.parametrize("direct", [False, True])
async def test_the_bots_name_before_a_question_is_left_out(telegram, direct):
    room = telegram.fake.private("ana") if direct else telegram.room
    telegram.fake.say(room, "@Ward_bayes_bot, prior 20% lr 4")
    telegram.fake.say(telegram.room, "@ward_bayes_bot2 prior 20% lr 4")
    assert await heard(telegram, room) == [ask("prior 20% lr 4").text]


@pytest.mark.parametrize("line", ["/help posterior", "/lookup d-dimer pe", MRI])
async def test_a_deep_link_runs_its_line(telegram, line):
    telegram.fake.open_link(link_to(telegram.adapter.api.bot, line))
    assert await heard(telegram, telegram.fake.private("ana")) == [ask(line).text]


@pytest.mark.parametrize("payload", ["poster2027", "b-x", "b-_w", "t-0123", "-"])
async def test_a_link_that_means_nothing_welcomes(telegram, payload):
    own = telegram.fake.private("ana")
    telegram.fake.say(own, f"/start {payload}")
    assert await heard(telegram, own) == [ask("/start").text]


async def test_a_link_changes_nothing_unseen(telegram, script):
    fake, own = telegram.fake, telegram.fake.private("ana")
    fake.open_link(link_to(telegram.adapter.api.bot, "/keep everything"))
    assert await heard(telegram, own) == ["That link asks to run /keep everything"]
    assert not script.requests
    fake.press(own.from_bot[0], "Run it")
    assert await heard(telegram, own) == ["echo everything"]


async def test_one_tap_takes_a_newcomer_to_their_private_reply(telegram, script):
    fake = telegram.fake
    script["offer"], script["mine"] = says("offer", "/keep mine"), says("x" * 300, private=True)
    press = fake.press((await telegram.say("/echo offer")).handle, "mine", "ben")
    assert await heard(telegram) == ["offer"]
    for user in ("ben", "eve"):
        fake.open_link(fake.answers[press]["url"], user)
    assert await heard(telegram, fake.private("ben")) == ["x" * 300]
    assert await heard(telegram, fake.private("eve")) == [ask("/start").text]
    assert script.requests[-1].chat.id == str(telegram.room.id)


async def test_an_empty_inline_query_offers_a_way_in(telegram):
    query = telegram.fake.type_inline("")
    await telegram.settle()
    own = telegram.fake.private("ana")
    telegram.fake.say(own, f"/start {telegram.fake.answers[query]['button']['start_parameter']}")
    assert await heard(telegram, own) == [ask("/start").text]


@pytest.mark.parametrize("error", ["CHAT_ADMIN_REQUIRED", "PARTICIPANT_ID_INVALID"])
async def test_hidden_members_keep_their_rights_and_their_private_buttons(telegram, script, error):
    telegram.room.hides_members, telegram.room.admins = error, {"chief"}
    script["stop"] = lambda context: context.require_admin("Admins only.") or says("done")
    script["mine"] = says("mine", "/echo more", private=True)
    assert (await telegram.say("/keep stop", "ana")).text == "Admins only."
    assert (await telegram.say("/keep stop", "chief")).text == "done"
    await telegram.press(await telegram.say("/echo mine"), "more")
    assert script.requests[-1].chat.id == str(telegram.room.id)


@pytest.mark.parametrize(
    "error", ["CHAT_WRITE_FORBIDDEN", "CHAT_RESTRICTED", "Have no write access to the chat"]
)
async def test_a_lasting_refusal_is_not_tried_again(telegram, error, caplog):
    telegram.room.muted = error
    await telegram.adapter.post(Chat("telegram", str(telegram.room.id)), ask(MRI))
    assert [call.method for call in telegram.fake.called("send")] == ["sendPhoto", "sendMessage"]
    assert "muted" in caplog.text


async def test_a_percent_in_reply_is_the_prior_that_was_asked_for(telegram):
    asking = await telegram.say("/posterior sens=90% spec=80%")
    telegram.fake.reply(asking.handle, "about 25%")
    assert "25% → 60%" in (await heard(telegram))[-1]
