"""Whatever Slack does, the user gets the answer once or an honest error."""

import asyncio
import math
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from bot.slack.answerer import FILE_FOLLOWS, NO_FILE
from bot.slack.calls import SlackFailure
from bot.slack.workspace import MAX_QUEUED_POSTS
from core.messages import Attachment, Button, Chat, Reply, Request, User, line
from core.store import chats, timers
from tests.fakes.slack import ANA
from tests.fakes.slack_api import CHANNEL, TEAM, Channel, direct_channel
from tests.fakes.slack_scene import POSTERIOR, script, session, start
from tests.fakes.slack_session import QUICK
from tests.harness import ask

__all__ = ["script", "session", "start"]

WARD = Chat("slack", CHANNEL, TEAM)
ALWAYS = math.inf
POST = "chat.postMessage"
UPLOAD_STEPS = ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"]


@pytest.mark.parametrize("kind", [429, 500, 503])
async def test_a_passing_fault_at_every_step_changes_nothing(session, kind):
    for route in (*UPLOAD_STEPS, "files.info", POST, "chat.update", "response_url"):
        session.slack.fail(route, kind, times=2)
    await session.press(await session.say(POSTERIOR), "maths")
    await session.say("/posterior prior=3%")
    (message,) = session.slack.in_channel()
    assert message.png and "Curve" in message.labels
    assert [refusal.via for refusal in session.slack.ephemeral(ANA)] == ["response_url"]


@pytest.mark.parametrize(
    ("route", "kind"),
    [
        ("files.getUploadURLExternal", "file_uploads_disabled"),
        ("files.getUploadURLExternal", "storage_limit_reached"),
        ("files.getUploadURLExternal", "missing_scope"),
        ("upload", 500),
        ("upload", "drop"),
        ("files.completeUploadExternal", "accept and drop"),
    ],
)
async def test_a_failed_upload_keeps_the_answer_and_is_not_remembered(session, route, kind):
    session.slack.fail(route, kind, ALWAYS)
    seen = await session.say(POSTERIOR)
    assert "7.7%" in seen.text and seen.buttons and not seen.private
    assert bool(seen.png) == (kind == "accept and drop")
    assert "could not be shown" in session.slack.ephemeral(ANA)[0].text
    session.slack.heal()
    assert (await session.say(POSTERIOR)).png


async def test_a_picture_that_cannot_be_drawn_keeps_the_answer(session, monkeypatch):
    monkeypatch.setattr("bot.runner.render", lambda picture: 1 / 0)
    seen = await session.say(POSTERIOR)
    assert "7.7%" in seen.text and not seen.png


async def test_an_upload_answered_with_nonsense_keeps_the_answer(session):
    session.slack.files_info = lambda args: {}
    seen = await session.say(f"{POSTERIOR} private")
    assert "7.7%" in seen.text and not seen.png


async def test_the_post_waits_until_the_file_is_processed(start):
    session = await start(processing_seconds=0.1)
    assert (await session.say(f"{POSTERIOR} private")).png
    assert session.slack.calls[POST] == 1


async def test_a_file_with_no_thumbnail_is_shown_all_the_same(start):
    session = await start(thumbnails=False)
    assert (await session.say(f"{POSTERIOR} private")).png
    assert session.slack.calls["files.info"] <= 3


async def test_a_file_that_is_never_processed_is_given_up(start):
    session = await start(processing_seconds=ALWAYS, waits=replace(QUICK, picture=0.1))
    seen = await session.say(f"{POSTERIOR} private")
    assert "7.7%" in seen.text and not seen.png


async def test_a_file_rejected_as_too_fresh_is_tried_again(start):
    session = await start(early_references=2)
    assert (await session.say(f"{POSTERIOR} private")).png
    assert session.slack.calls["upload"] == len(session.slack.in_channel(f"D{ANA}")) == 1


async def test_a_deleted_file_is_uploaded_anew(session):
    await session.say(POSTERIOR)
    session.slack.files.clear()
    seen = await session.say(POSTERIOR)
    assert "7.7%" in seen.text and seen.png


async def test_a_file_that_slack_will_not_take_is_reported(session, script):
    script(Reply([line("Report")], attachment=Attachment("a.csv", b"a")))
    session.slack.fail("upload", 500, ALWAYS)
    await session.say("/help")
    assert session.slack.in_channel()[0].text == "Report"
    assert "would not take the file" in session.slack.ephemeral(ANA)[0].text


def files_for_ana(slack):
    return [m.attachment for m in slack.in_channel(direct_channel(ANA)) if m.attachment]


@pytest.mark.parametrize("taken", [True, False])
@pytest.mark.parametrize("where", ["channel", "home"])
@pytest.mark.parametrize("step", UPLOAD_STEPS)
async def test_my_data_is_answered_while_its_file_is_held_up(start, step, where, taken):
    session = await start(waits=replace(QUICK, retries=ALWAYS))
    slack = session.slack
    await session.say("/practice")
    await session.say("/answer A")
    *_, home = await session.after(slack.open_home())
    jam = slack.fail(step, 429, ALWAYS)
    slack.changes.clear()
    await (slack.click(home, "My data") if where == "home" else slack.command("/bayes mydata"))
    (reply,) = await slack.until(lambda: slack.changes)
    assert "Your records: 1 answer" in reply.text and reply.only_for == ANA
    assert reply.notes == FILE_FOLLOWS and not files_for_ana(slack)
    if taken:
        slack.heal()
    else:
        jam.kind = 503
    await session.adapter.listeners.drain()
    told = [message.only_for for message in slack.changes if message.text == NO_FILE]
    assert (len(files_for_ana(slack)), told) == ((1, []) if taken else (0, [ANA]))


async def test_a_file_arrives_though_its_text_is_never_confirmed(session, script):
    script(Reply([line("Yours")], attachment=Attachment("a.csv", b"a"), private=True))
    slack = session.slack
    slack.fail(("response_url", "chat.postEphemeral"), "accept and drop", ALWAYS)
    jam = slack.fail("upload", 429, ALWAYS)
    await slack.command("/bayes help")
    await slack.until(lambda: len(slack.ephemeral(ANA)) == 2)
    jam.times = 0
    await session.adapter.listeners.drain()
    assert files_for_ana(slack) == [b"a"]


@pytest.mark.parametrize("errors_as_200", [True, False])
async def test_rejected_rich_text_is_sent_plain(start, errors_as_200):
    session = await start(rich_text_by_response_url=False, response_url_errors_as_200=errors_as_200)
    session.slack.channels[CHANNEL].member = False
    await session.say(POSTERIOR)
    (message,) = session.slack.in_channel()
    assert "7.7%" in message.text and message.labels


@pytest.mark.parametrize("kind", ["accept and hang", "accept and drop", "hang", "drop", 504])
async def test_an_unconfirmed_post_is_not_repeated(start, kind):
    session = await start(waits=replace(QUICK, answer=1))
    session.slack.fail(POST, kind)
    await session.say("/help")
    assert len(session.slack.in_channel()) == str(kind).startswith("accept")
    (copy,) = session.slack.ephemeral(ANA)
    assert "/posterior" in copy.text and "did not confirm" in copy.notes


@pytest.mark.parametrize("fault", [{"kind": 500}, {"kind": 429, "retry_after": 3600}], ids=str)
async def test_when_posting_stays_down_the_answer_takes_the_response_url(session, fault):
    session.slack.fail(POST, times=ALWAYS, **fault)
    await session.say("/help")
    assert [message.via for message in session.slack.in_channel()] == ["response_url"]
    assert session.slack.calls[POST] <= 4


@pytest.mark.parametrize("fault", [{"kind": 429, "retry_after": 60}, {"kind": "drop"}], ids=str)
async def test_a_failed_edit_takes_the_response_url(session, fault):
    seen = await session.say(POSTERIOR)
    session.slack.fail("chat.update", times=ALWAYS, **fault)
    await session.press(seen, "Tree")
    parent, in_thread = session.slack.in_channel()
    assert "Curve" in parent.labels and "thread" in parent.notes
    assert in_thread.png


@pytest.mark.parametrize("down", [["response_url"], ["response_url", "chat.postEphemeral"]])
async def test_a_private_answer_stays_private_when_its_ways_fail(session, down):
    for route in down:
        session.slack.fail(route, 500, ALWAYS)
    seen = await session.say("/help private")
    assert seen.private and "/posterior" in seen.text
    assert session.slack.in_channel() == []


async def test_a_failed_admin_check_is_an_honest_error(session, script):
    script(Reply([line("Admins only")], ok=False, needs_admin=True))
    session.slack.fail("users.info", 500, ALWAYS)
    assert "Reference" in (await session.say("/help")).text


async def test_a_throttled_channel_has_a_bounded_queue_and_delays_no_other(session):
    slack = session.slack
    slack.channels["C2"] = Channel()
    slack.fail(POST, 429, ALWAYS, channel=CHANNEL, retry_after=0.05)
    await asyncio.gather(*(slack.command("/bayes") for _ in range(MAX_QUEUED_POSTS + 3)))
    await slack.until(lambda: len(slack.in_channel()) == 3)
    await slack.command("/bayes", channel="C2")
    await slack.until(lambda: slack.in_channel("C2"))
    assert {message.via for message in slack.in_channel()} == {"response_url"}
    slack.heal()
    await session.adapter.listeners.drain()
    assert len(slack.in_channel()) == MAX_QUEUED_POSTS + 3


async def test_posts_over_the_rate_limit_arrive_once_and_in_order(start):
    session = await start(time_scale=0.05)
    numbers = [str(n) for n in range(10)]
    await asyncio.gather(*(session.adapter.post(WARD, Reply([line(n)])) for n in numbers))
    assert [message.text for message in session.slack.in_channel()] == numbers


@pytest.mark.parametrize("limits_every_response", [False, True])
async def test_edits_and_responses_over_their_limits_all_arrive(start, limits_every_response):
    session = await start(limits_every_response=limits_every_response)
    slack = session.slack
    slack.channels["C2"] = Channel(member=False)
    posts = [(await session.say(f"/categorize {n}% +")).handle for n in range(20, 45)]
    slack.time_scale = 0.05
    await session.after(asyncio.gather(*(slack.click(post, "Another −") for post in posts)))
    assert all(slack.messages[post.ts].text != post.text for post in posts)
    await session.after(asyncio.gather(*(slack.command("/bayes", channel="C2") for _ in range(8))))
    assert len(slack.in_channel("C2")) == 8
    assert slack.throttled["response_url"]


async def test_too_much_in_hand_is_refused_in_the_ack(session, monkeypatch):
    offer = await session.say("/posterior")
    await session.after(session.slack.click(offer.handle, "form"))
    monkeypatch.setattr("bot.slack.listeners.MAX_IN_HAND", 0)
    assert "too busy" in (await session.slack.command(POSTERIOR))["text"]
    (error,) = (await session.slack.submit())["errors"].values()
    assert "too busy" in error


@pytest.mark.parametrize(
    "code",
    ["messages_tab_disabled", "token_revoked", "ekm_access_denied", "message_limit_exceeded"],
)
async def test_a_timers_post_that_is_refused_for_good_is_not_retried(session, clock, code):
    await session.say("/quiz 1")
    session.slack.fail(POST, code, ALWAYS)
    for _ in range(4):
        clock.now += 100
        await session.fire_timers()
    assert session.slack.calls[POST] == 2


async def test_either_spelling_of_a_rate_limit_is_waited_out(session):
    session.slack.fail(POST, "rate_limited")
    await session.adapter.post(WARD, Reply([line("Reveal")]))
    assert [message.text for message in session.slack.in_channel()] == ["Reveal"]


@pytest.mark.parametrize("uploaded_before", [False, True])
async def test_a_reveal_arrives_where_files_are_blocked(session, uploaded_before):
    session.slack.channels["CSHARED"] = Channel(blocks_files=True)
    if uploaded_before:
        await session.say(POSTERIOR)
    await session.adapter.post(replace(WARD, id="CSHARED"), ask(POSTERIOR))
    (message,) = session.slack.in_channel("CSHARED")
    assert "7.7%" in message.text and not message.png


async def test_an_edit_is_cut_by_bytes_and_stays_rich_text(session, script):
    script(Reply([line("First")], buttons=[[Button("More", "/help")]]))
    seen = await session.say("/help")
    script(Reply([line("→" * 2000)]))
    session.slack.fail("chat.update", "invalid_blocks")
    await session.press(seen, "More")
    assert session.slack.in_channel()[0].text == "→" * 2000
    assert not session.slack.calls["response_url"]


async def test_a_timer_is_retried_only_if_it_was_certainly_not_posted(session):
    session.slack.fail(POST, "accept and drop")
    await session.adapter.post(WARD, Reply([line("Once")]))
    session.slack.fail(POST, 503, ALWAYS)
    with pytest.raises(SlackFailure):
        await session.adapter.post(WARD, Reply([line("Later")]))
    assert [message.text for message in session.slack.in_channel()] == ["Once"]


@pytest.mark.parametrize(
    ("member", "faults", "repeated"),
    [
        (True, {}, False),
        (True, {POST: 503, "response_url": 503}, True),
        (False, {}, False),
        (False, {"response_url": 503}, True),
    ],
)
async def test_a_receipt_is_kept_until_delivery(session, script, member, faults, repeated):
    runner, slack = session.runner, session.slack
    request = Request("/help", WARD, User(ANA))
    receipt = await runner.store(
        lambda db: timers.hold(db, chats.lock(db, WARD), request, 0, "/help")
    )
    script(Reply([line("Question 1")], receipt=receipt))
    slack.channels[CHANNEL].member = member
    for route, kind in faults.items():
        slack.fail(route, kind, ALWAYS)
    sent = await session.after(slack.command("/bayes"))
    count = select(func.count()).select_from(timers.timers)
    assert await runner.store(lambda db: db.scalar(count)) == repeated
    assert len(slack.in_channel()) == (not repeated)
    assert any("/invite" in message.text + message.notes for message in sent) == (not member)


@pytest.mark.parametrize("asked", [True, False])
@pytest.mark.parametrize("kind", ["drop", "accept and drop"])
async def test_an_unconfirmed_reveal_is_repeated_once_and_says_so(session, script, asked, kind):
    reveal = Reply([line("The answer is B")], receipt="receipt")
    script(reveal)
    session.slack.fail(POST, kind)
    await (session.say("/help") if asked else session.adapter.post(WARD, reveal))
    posts = session.slack.in_channel()
    *first, again = [post.text for post in posts]
    assert first == [reveal.text] * kind.startswith("accept")
    assert again.startswith(f"{reveal.text}\nSent again")


async def test_a_reveal_that_goes_long_unconfirmed_is_repeated_once_and_says_so(session, clock):
    await session.say("/quiz 1")
    session.slack.fail(POST, "accept and drop", times=5)
    for _ in range(4):
        clock.now += 100
        await session.fire_timers()
    _, *reveals = session.slack.in_channel()
    assert [post.text.count("Sent again") for post in reveals] == [0, 1]


@pytest.mark.parametrize(("status", "times"), [(503, 30), (504, 6)])
async def test_the_answer_outlasts_an_outage_of_every_route(session, status, times):
    session.slack.fail((POST, "response_url", "chat.postEphemeral"), status, times)
    assert "7.7%" in (await session.say(POSTERIOR)).text


@pytest.mark.parametrize("how", ["refresh", "drop", "first url fails"])
async def test_the_socket_comes_back(start, how, caplog):
    caplog.set_level("INFO", "bot")
    session = await start(waits=replace(QUICK, ping=0.5, connect=1))
    slack = session.slack
    await slack.until(lambda: slack.sockets)
    if how == "drop":
        slack.drop_sockets()
    else:
        slack.fail("socket", 400, times=how == "first url fails")
        await slack.ask_to_reconnect()
    assert "/posterior" in (await session.say("/help")).text
    await slack.until(lambda: "socket is back" in caplog.text)
    assert "socket closed (" in caplog.text
    assert ("Slack asked" in caplog.text) == (how != "drop")


async def test_the_ack_comes_first_and_stop_finishes_the_work_in_hand(session):
    slack = session.slack
    slack.fail(POST, 429, ALWAYS)
    await slack.command(POSTERIOR)
    stopping = asyncio.create_task(session.adapter.stop())
    await slack.until(lambda: slack.calls[POST] and not slack.sockets)
    assert not stopping.done()
    slack.heal()
    await stopping
    assert slack.in_channel()[0].png
