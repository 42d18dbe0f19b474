"""Runs the core off the event loop, for every adapter and for timers."""

from __future__ import annotations

import asyncio
import itertools
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from bot import late_replies, metrics, sending
from bot.send_queue import Turns
from core.commands import find_command, listed_commands
from core.context import Services
from core.dispatch import acknowledge, apologise, dispatch
from core.messages import Chat, Picture, Reply, Request, User
from core.parsing.text import split_line
from core.plots.canvas import render
from core.store import timers, unsent
from core.store.database import Database

if TYPE_CHECKING:
    from aiohttp.web import RouteDef

P = ParamSpec("P")
T = TypeVar("T")

Deliver = Callable[[Reply], Awaitable[None]]

STALL_SECONDS = 1.0
DRAWING_SECONDS = 10  # at a stop, for the pictures of the replies that are kept
# Each statement and each socket gives up the interpreter, and waits this long to get it back
# from a thread that is computing. The usual 5 ms makes an answer take seconds during an import.
SWITCH_SECONDS_UNDER_LOAD = 0.0002
GIVE_WAY_SECONDS = 0.02  # at most, at each step of long work, which must not starve


class ChatGone(Exception):
    """The bot was removed or blocked, so nothing more can be posted there."""


class NotNow(Exception):
    """A timer's reply has to wait its turn, which is no failure."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds


class Poster(Protocol):
    platform: str

    async def post(self, chat: Chat, reply: Reply) -> None:
        """Send a timer's reply. Raises ChatGone, NotNow, or an error that is worth retrying."""


class Adapter(Poster, Protocol):
    def routes(self) -> list[RouteDef]:
        """What the HTTP server takes for this platform: nothing without a public URL."""

    async def start(self) -> None:
        """Return once events are being received. May be called again after a StartupError."""

    async def is_connected(self) -> bool: ...

    async def is_listening(self) -> bool:
        """Whether events are arriving, with none left waiting from a time when they were not."""

    async def catch_up(self, chat: Chat) -> bool:
        """Run what has been sent in the chat so far. False if that cannot be done now."""

    async def resend(self, request: Request, reply: Reply) -> None:
        """Send a reply that an earlier process could not, to those it was meant for."""

    async def finish(self, seconds: float) -> None:
        """Take no more events, and finish the work in hand. Timers can still post."""

    async def stop(self) -> None:
        """Finish, and close the connections."""


class _DuringStall(Services):
    """The services while the database is timing out: whatever needs it fails at once."""

    @property
    def database(self) -> Database:
        raise OperationalError(None, None, TimeoutError())


class Runner:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.held_timers: set[str] = set()  # their leases are renewed while they are here
        self.delivered_timers: set[str] = set()  # to be deleted once the database is back
        self._stalled = False
        # Separate pools, so that a text reply never waits behind pictures.
        self._commands = ThreadPoolExecutor(4, "command")
        self._painters = ThreadPoolExecutor(2, "painter")  # each holds a canvas in memory
        self._timekeeper = ThreadPoolExecutor(1, "timekeeper")
        self._porter = ThreadPoolExecutor(1, "porter")  # for files, which take seconds to read
        self._running, self._idle = 0, threading.Event()
        self._idle.set()
        services.give_way = lambda: self._idle.wait(GIVE_WAY_SECONDS)
        self._changes, self._posts = Turns(), Turns()
        self._numbers = itertools.count()
        self._undelivered: dict[int, tuple[Request, Reply, sending.Sending]] = {}

    async def handle(
        self,
        request: Request,
        deliver: Deliver,
        is_admin: Callable[[], Awaitable[bool]] | None = None,
    ) -> None:
        """Run a request and deliver its reply, if it has one. Never raises."""
        request = replace(request, arrived=request.arrived or self.services.clock())
        held = {request.timer_id} if request.timer_id else set()
        self.held_timers |= held
        began, outcome = time.monotonic(), "undelivered"
        metrics.IN_HAND.inc()
        try:
            reply = await self._dispatch(request)
            if reply and reply.needs_admin:
                admin = await is_admin() if is_admin else False
                reply = await self._dispatch(
                    replace(request, user=replace(request.user, admin=admin))
                )
            if reply is None or (request.timer_id and reply.failed):
                outcome = metrics.outcome_of(reply)
                return
            if reply.receipt:
                held.add(reply.receipt)
                self.held_timers |= held
            # Nobody asked for a timer's reply, so a refusal or a private one has no reader.
            unread = request.timer_id and not (
                reply.ok and (request.chat.direct or not reply.private)
            )
            if await self.send(request, reply, None if unread else deliver):
                outcome = metrics.outcome_of(reply)
        except NotNow as wait:
            outcome = "postponed"
            self.held_timers -= held
            with suppress(SQLAlchemyError):  # its lease runs out instead
                await self.store_first(timers.renew, held, self.services.clock(), wait.seconds)
        except Exception as error:
            apology = apologise(error)
            # A held timer will try again by itself.
            if not held:
                with suppress(Exception):
                    await self.send(request, apology, deliver)
        finally:
            self.held_timers -= held
            metrics.IN_HAND.dec()
            metrics.record(request, outcome, time.monotonic() - began)

    async def send(self, request: Request, reply: Reply, deliver: Deliver | None) -> bool:
        """Deliver a reply and end its timers. False if its chat has gone; raises if it failed."""
        async with self._posts.take(request.chat) if reply.receipt else nullcontext():
            try:
                message = await self._deliver(request, reply, deliver) if deliver else ""
            except ChatGone:
                await self.store(timers.stop_chat, request.chat)
                return False
            if ended := {timer for timer in (request.timer_id, reply.receipt) if timer}:
                self.delivered_timers |= ended
                await self._keep_time(lambda: acknowledge(request, reply, self.services, message))
                self.delivered_timers -= ended
        return True

    async def keep_undelivered(self) -> int:
        """At a stop: store the replies whose sending was cut short, and say how many."""
        deadline, packed = time.monotonic() + DRAWING_SECONDS, []
        for request, reply, state in list(self._undelivered.values()):
            if state.has_arrived and not state.owes_file:
                continue
            in_time = time.monotonic() < deadline
            png = await self.draw(reply.plot) if reply.plot and in_time else None
            packed.append((request, late_replies.pack(reply, png, request.message_id)))
        if packed:
            await self.store_first(unsent.save, packed, self.services.clock())
        return len(packed)

    async def sample(self) -> Reply:
        """The reply to the first command's first example, which has a picture and buttons."""
        line = listed_commands()[0].examples[0]
        reply = await self._dispatch(Request(line, Chat("sample", ""), User("")))
        assert reply
        return reply

    async def draw(self, picture: Picture) -> bytes | None:
        """The PNG, or None after logging a failure: the text is complete without it."""
        if isinstance(picture, late_replies.Drawn):
            return picture.png
        try:
            return await self.paint(render, picture)
        except Exception as error:
            apologise(error)
            return None

    async def paint(self, work: Callable[[T], bytes], subject: T) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._painters, work, subject)

    async def call(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run blocking work off the event loop."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._commands, lambda: work(*args, **kwargs))

    async def store(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function of `core.store` in a transaction of its own."""
        return await self.call(lambda: _transact(self._usable, query, *args, **kwargs))

    async def store_first(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `store`, but not queued behind commands: a lease must not lapse under load.

        Timers call it all the time, so it alone waits on a database that has stopped answering.
        """
        return await self._keep_time(lambda: _transact(self.services, query, *args, **kwargs))

    def close(self) -> None:
        for pool in (self._commands, self._painters, self._timekeeper, self._porter):
            pool.shutdown(cancel_futures=True)
        self.services.close()

    @property
    def _usable(self) -> Services:
        if not self._stalled:
            return self.services
        return _DuringStall(**{f.name: getattr(self.services, f.name) for f in fields(Services)})

    async def _dispatch(self, request: Request) -> Reply | None:
        """A chat's changes run in their order of arrival, so a reveal overtakes no answer."""

        def run() -> Reply | None:
            return dispatch(request, self._usable)

        if request.upload is not None:
            return await asyncio.get_running_loop().run_in_executor(self._porter, _giving_way, run)
        found = find_command(split_line(request.line[:40]).name or "")
        turn = self._changes.take(request.chat) if found and found.stateful else nullcontext()
        self._running += 1
        self._idle.clear()
        try:
            async with turn:
                return await self.call(run)
        finally:
            self._running -= 1
            if not self._running:
                self._idle.set()

    async def _deliver(self, request: Request, reply: Reply, deliver: Deliver) -> str:
        state, number = sending.Sending(request.chat.id, bool(reply.receipt)), next(self._numbers)
        # A timer outlasts a stop by itself, and a notice is of no use later.
        if not (request.timer_id or reply.receipt or reply.placement == "notice"):
            self._undelivered[number] = request, reply, state
        try:
            with sending.of_one_reply(state), suppress(sending.SentEnough):
                await deliver(reply)
        except Exception as error:
            self._undelivered.pop(number, None)
            if not state.has_arrived and (reply.receipt or not state.unconfirmed):
                raise
            apologise(error)  # in the log alone, since the reply may well have arrived
        self._undelivered.pop(number, None)
        return state.message

    async def _keep_time(self, work: Callable[[], T]) -> T:
        def probe() -> T:
            began, failed = time.monotonic(), True
            try:
                result = work()
                failed = False
                return result
            finally:
                self._stalled = failed and time.monotonic() - began >= STALL_SECONDS

        return await asyncio.get_running_loop().run_in_executor(self._timekeeper, probe)


def _giving_way(work: Callable[[], T]) -> T:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS_UNDER_LOAD)
    try:
        return work()
    finally:
        sys.setswitchinterval(usual)


def _transact(
    services: Services,
    query: Callable[Concatenate[Connection, P], T],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    with services.database.transaction() as db:
        return query(db, *args, **kwargs)
