"""A whole bot in a busy chat, with the platforms' limits on: nobody's answer or reply is lost.

The bot's clock moves only when a test moves it. The fakes' seconds are short, and a slow machine
only makes their limits easier to keep.
"""

import asyncio
import math
import threading
from dataclasses import replace

import pytest

import bot.runner
from bot.telegram.api import Timing
from bot.telegram.inbox import CHAT_LIMIT
from core.commands.own_cases import sheet
from core.messages import Attachment
from core.store import listening
from tests.fakes import slack_session, telegram_session
from tests.fakes.deployment import Deployment
from tests.fakes.slack_api import direct_channel
from tests.harness import ask
from tests.proofs.people import CHATS, SlackChat, TelegramChat, open_question, within

MRI, RESULT = "/posterior prior=0.03 sens=0.804 fpr=0.3", "7.7%"
SECOND, PATIENCE = 0.005, 60
CASES = b"vignette,condition,prior,sens,spec,result\nA cough,flu,20%,90%,80%,+\n"
on_both = pytest.mark.parametrize("kind", CHATS, ids=lambda kind: kind.platform)


@pytest.fixture
async def site(tmp_path, clock, monkeypatch):
    monkeypatch.setattr("bot.timers.POLL_SECONDS", 0.02)
    monkeypatch.setattr(telegram_session, "QUICK", Timing(SECOND))
    limits = {"slack": {"time_scale": SECOND}, "telegram": {"second": SECOND}}
    async with Deployment(tmp_path, **limits) as site:
        site.bot = await site.embed(clock=clock)
        yield site


async def until(condition):
    result = await within(PATIENCE, condition, 0.005)
    assert result
    return result


async def pass_time(site, clock, seconds):
    """In steps that the bot sees, so that it takes none of them for a lapse."""

    def heard(db):
        return min(listening.last_heard(db, kind.platform) or 0 for kind in CHATS)

    for step in (0, *[2] * (seconds // 2)):
        clock.now += step
        async with asyncio.timeout(PATIENCE):
            while await site.bot.runner.store(heard) < clock.now:  # noqa: ASYNC110
                await asyncio.sleep(0.005)


async def settled(site):
    await until(lambda: not site.bot.runner.held_timers)


def block(chat):
    """The chat takes no post until `times` is set to 0, as when its allowance is spent."""
    if chat.platform == "telegram":
        return chat.fake.fail("send", 429, math.inf, chat.room, retry_after=0.01)
    return chat.fake.fail("chat.postMessage", 429, math.inf, chat.id)


async def answer_all(chat, post, learners):
    return [await chat.press(post, post.options[0], f"learner{n}") for n in range(learners)]


async def all_saved(told):
    await until(lambda: all(one() for one in told))
    return all(one().startswith("Saved") for one in told)


async def reveal_in(chat):
    return (await until(lambda: [post for post in chat.posts if post.is_reveal]))[0]


@on_both
async def test_a_question_goes_before_calculations_and_has_its_whole_time(site, clock, kind):
    chat = kind(site)
    jam = block(chat)
    for n in range(18):
        await chat.say("/help", f"learner{n}")
    await chat.say("/quiz 1 seconds=22")
    await until(lambda: site.bot.runner.held_timers)
    await pass_time(site, clock, 18)
    jam.times = 0
    (post,) = await until(lambda: [post for post in chat.posts if post.options])
    assert chat.posts.index(post) <= 1  # after the one reply that was already on its way
    await settled(site)
    await pass_time(site, clock, 20)
    assert await all_saved(await answer_all(chat, post, 40))
    await pass_time(site, clock, 2)
    assert "40 answered" in (await reveal_in(chat)).text
    await until(lambda: len(chat.posts) == 20)


async def test_a_group_with_a_full_queue_still_holds_a_round(site):
    chat = TelegramChat(site)
    jam = block(chat)
    for n in range(CHAT_LIMIT + 5):
        await chat.say("/help", f"learner{n}")
    for line in ("/quiz 1", "/answer A", "/reveal"):
        await chat.say(line)
    await until(lambda: len(site.bot.runner.held_timers) == 2)
    jam.times = 0
    assert "1 answered" in (await reveal_in(chat)).text


@on_both
async def test_a_restart_costs_no_answer_and_no_time(site, clock, kind):
    chat = kind(site)
    post = await open_question(chat, "/quiz 1 seconds=20")
    await settled(site)
    await pass_time(site, clock, 4)
    await site.bot.stop()
    # Telegram keeps presses for the bot, more than one fetch brings; Slack refuses them.
    learners = 135 if kind is TelegramChat else 35
    told = await answer_all(chat, post, learners) if kind is TelegramChat else []
    clock.now += 17
    site.bot = await site.embed(clock=clock)
    await until(lambda: "stays open for 16 seconds" in chat.posts[-1].text)
    await pass_time(site, clock, 14)
    assert await all_saved(told or await answer_all(chat, post, learners))
    await pass_time(site, clock, 2)
    assert f"{learners} answered" in (await reveal_in(chat)).text


async def test_a_reveal_waits_for_presses_that_a_dead_poll_did_not_bring(site, clock):
    chat, fake = TelegramChat(site), site.telegram
    post = await open_question(chat, "/quiz 1 seconds=6")
    dead = fake.fail("getUpdates", "timeout")
    await chat.say("hello")
    await until(lambda: not dead.times)
    await settled(site)
    await answer_all(chat, post, 5)
    await pass_time(site, clock, 6)
    assert "5 answered" in (await reveal_in(chat)).text


async def test_a_day_old_quiz_starts_at_a_tap_and_not_before(site, clock):
    chat = TelegramChat(site)
    await site.bot.stop()
    await chat.say("/quiz")
    await chat.say(MRI, "ben")
    clock.now += 86000
    site.bot = await site.embed(clock=clock)
    await until(lambda: len(chat.posts) == 2)
    assert any(RESULT in text for text in chat.heard)
    (offer,) = [post for post in chat.posts if "while I was away" in post.text]
    await chat.press(offer, "/quiz", "host")
    await until(lambda: chat.posts[-1].options)


async def test_imports_delay_no_answer_and_no_calculation(site, monkeypatch):
    read, go_on = sheet.read_cases, threading.Event()
    monkeypatch.setattr(sheet, "read_cases", lambda *given: go_on.wait(PATIENCE) and read(*given))
    chat = TelegramChat(site)
    post = await open_question(chat)
    try:
        for n in range(6):
            site.telegram.say(chat.room, "/import", f"learner{n}", file=CASES)
        await until(lambda: len(site.telegram.called("getFile")) == 6)
        assert await all_saved(await answer_all(chat, post, 6))
        await chat.say(MRI, "learner0")
        await until(lambda: RESULT in chat.posts[-1].text)
    finally:
        go_on.set()
    await until(lambda: sum("This chat has" in text for text in chat.heard) == 6)


@on_both
async def test_a_stop_drops_no_queued_reply(site, clock, kind, monkeypatch):
    monkeypatch.setattr("bot.serve.SHUTDOWN_SECONDS", 0.05)
    chat, priors = kind(site), range(11, 11 + (30 if kind is TelegramChat else 15))
    jam = block(chat)
    for prior in priors:
        await chat.say(f"/posterior prior={prior}% sens=80% spec=70%")
    await until(lambda: len(site.bot.runner._undelivered) == len(priors))
    await site.bot.stop()
    assert chat.posts == []
    jam.times = 0
    site.bot = await site.embed(clock=clock)
    await until(lambda: sum(post.picture for post in chat.posts) == len(priors))
    await settled(site)
    posts = chat.posts
    assert sorted(int(post.text.split("prior ")[1][:2]) for post in posts) == list(priors)
    assert all(post.buttons and "restart" in post.text for post in posts)
    if kind is TelegramChat:
        quoted = [post.message["reply_to_message"]["message_id"] for post in posts]
        assert quoted == list(range(1, 31))


async def test_a_private_reply_that_outlasts_a_stop_stays_private(site, clock, monkeypatch):
    monkeypatch.setattr("bot.serve.SHUTDOWN_SECONDS", 0.05)
    chat, own = TelegramChat(site), site.telegram.private("ana")
    jam = site.telegram.fail("send", 429, math.inf, own, retry_after=0.01)
    await chat.say("/mydata", "ana")
    await until(lambda: site.bot.runner._undelivered)
    await site.bot.stop()
    jam.times = 0
    site.bot = await site.embed(clock=clock)
    await until(lambda: own.from_bot)
    assert chat.posts == []


async def test_a_file_that_was_promised_outlasts_a_stop(site, clock, monkeypatch):
    monkeypatch.setattr("bot.serve.SHUTDOWN_SECONDS", 0.05)
    # With a picture, the text counts as having arrived as soon as it is out.
    reply = replace(ask(MRI), attachment=Attachment("a.csv", b"a"), private=True)
    monkeypatch.setattr("bot.runner.dispatch", lambda request, services: reply)
    chat = SlackChat(site)
    own = site.slack.by_channel[direct_channel(chat.user_id("ana"))]
    jam = site.slack.fail("upload", 429, math.inf)
    await chat.say(MRI, "ana")
    await until(lambda: any(s.has_arrived for *_, s in site.bot.runner._undelivered.values()))
    await site.bot.stop()
    jam.times = 0
    site.bot = await site.embed(clock=clock)
    await until(lambda: any(message.attachment == b"a" for message in own))
    assert chat.posts == []


def spoil(chat, taken):
    """Every message is cut off unanswered, after the platform has `taken` it or before."""
    if chat.platform == "telegram":
        return [chat.fake.fail("send", "dropped" if taken else "cut", math.inf)]
    routes = ("chat.postMessage", "response_url", "chat.postEphemeral")
    return [chat.fake.fail(r, "accept and drop" if taken else "drop", math.inf) for r in routes]


@on_both
async def test_a_platform_that_confirms_nothing_gets_one_repeat_in_order(
    site, clock, kind, monkeypatch
):
    monkeypatch.setattr("bot.sending.URGENT_OUTAGE_SECONDS", 10)
    chat = kind(site)
    spoil(chat, taken=True)
    await chat.say("/help")
    await until(lambda: len(chat.heard) == 2)
    await chat.say("/quiz 2 seconds=10")
    for count in (4, 6, 8):
        await until(lambda count=count: len(chat.heard) >= count)
        await settled(site)
        await pass_time(site, clock, 10 if count < 8 else 0)
    await site.bot.stop()
    heads = [text[:23] if "Question" in text else "help" for text in chat.heard]
    assert [head.split("\n")[0] for head in heads] == [
        head
        for head in ("help", "Question 1 of 2", "Question 1 of 2. Answer", "Question 2 of 2")
        for _ in range(2)
    ]
    assert not any("Sorry" in text for text in chat.heard)


@on_both
async def test_the_one_repeat_waits_until_the_outage_is_over(site, kind):
    chat = kind(site)
    await open_question(chat)
    faults = spoil(chat, taken=False)
    faults[0].times = 20  # longer than any other reply waits
    await chat.say("/reveal")
    await reveal_in(chat)
    await settled(site)
    assert len(chat.posts) == 2 and not faults[0].times


async def test_a_slow_slack_is_waited_for(tmp_path, clock, monkeypatch):
    """Eleven seconds a call, at a hundredth of the scale. Only the time-out is at stake."""
    waits = slack_session.QUICK
    assert waits.answer > 2 * 11 < Timing().timeout
    monkeypatch.setattr(slack_session, "QUICK", replace(waits, picture=0.1))
    async with Deployment(tmp_path, slack={"time_scale": 0.01}) as site:
        bot, chat = await site.embed(clock=clock), SlackChat(site)
        site.slack.latency = lambda: 0.055
        await chat.say(MRI)
        await bot.stop()
        assert sum(RESULT in text for text in chat.heard) == 1


@pytest.mark.parametrize("reactions", [True, False])
async def test_typed_answers_from_strangers_are_confirmed_quietly(site, reactions):
    chat = TelegramChat(site)
    chat.room.denied |= set() if reactions else {"reactions"}
    await open_question(chat)
    for n in range(12):
        await chat.say("/answer A", f"learner{n}")
    await chat.say("/reveal")
    assert "12 answered" in (await reveal_in(chat)).text
    await site.bot.stop()
    assert list(chat.room.reactions.values()) == ["👌"] * 12 * reactions
    assert len(chat.posts) == 2 + (not reactions)


@pytest.mark.parametrize(
    ("line", "says"),
    [("/progress", "no scored answers"), ("/practice", "Practice"), (f"{MRI} private", RESULT)],
)
async def test_one_invitation_serves_the_class_at_a_tap(site, line, says):
    chat, fake = TelegramChat(site), site.telegram
    for name in ("ana", "ben", "cy"):
        await chat.say(line, name)
    await until(lambda: len(chat.room.reactions) == 2 and chat.posts)
    (invitation,) = chat.posts
    press = fake.press(invitation.message, "Show me mine", "cy")
    fake.open_link((await until(lambda: fake.answers[press]))["url"], "cy")
    await until(lambda: says in str(fake.private("cy").from_bot))
    assert len(chat.posts) == 1


async def test_an_import_stands_still_while_another_line_runs(site, monkeypatch):
    runner, steps, go_on = site.bot.runner, [], threading.Event()
    monkeypatch.setattr("bot.runner.GIVE_WAY_SECONDS", PATIENCE)
    give_way, run = runner.services.give_way, bot.runner.dispatch

    def dispatch(request, services):
        if request.upload is None:
            steps.append("line begun")
            go_on.wait(PATIENCE)
            steps.append("line run")
        return run(request, services)

    monkeypatch.setattr("bot.runner.dispatch", dispatch)
    runner.services.give_way = lambda: (steps.append("row"), give_way(), steps.append("row read"))
    chat = TelegramChat(site)
    await chat.say(MRI)
    await until(lambda: steps)
    site.telegram.say(chat.room, "/import", "teacher", file=CASES)
    await until(lambda: "row" in steps)
    go_on.set()
    await until(lambda: len(chat.posts) == 2)
    assert steps == ["line begun", "row", "line run", "row read"]
