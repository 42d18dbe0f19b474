"""What every call to a platform may know about the reply that it is part of.

A reply can take many calls and fallbacks. Its rank, and how often it may have arrived already,
belong to all of them, so they travel with the task.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

MOST_COPIES = 2
OUTAGE_SECONDS, URGENT_OUTAGE_SECONDS = 90, 3600


class SentEnough(Exception):
    """The reply and its one repeat have both left, and neither was confirmed."""


@dataclass
class Sending:
    chat_id: str = ""
    urgent: bool = False  # the whole chat must get it, and a clock is waiting for it
    unconfirmed: int = 0
    has_arrived: bool = False
    owes_file: bool = False  # its words promise one, so a stop must keep it even if they are out
    message: str = ""  # what it became, in a form that its adapter can edit

    def arrived(self) -> None:
        """Its words are out, so whatever becomes of the rest, they need not be sent again."""
        self.has_arrived = True

    def note_unconfirmed(self) -> None:
        self.unconfirmed += 1
        if self.unconfirmed >= MOST_COPIES:
            raise SentEnough


_current: ContextVar[Sending | None] = ContextVar("sending", default=None)


def current() -> Sending:
    return _current.get() or Sending()


@contextmanager
def of_one_reply(state: Sending) -> Iterator[None]:
    token = _current.set(state)
    try:
        yield
    finally:
        _current.reset(token)


async def outlast_outage(is_answering: Callable[[], Awaitable[bool]], second: float) -> None:
    """Before a reply's one repeat, which is wasted on the outage that took the first try."""
    waited, pause = 0.0, 0.5
    while waited < (URGENT_OUTAGE_SECONDS if current().urgent else OUTAGE_SECONDS):
        began = time.monotonic()
        if await is_answering():
            return
        waited += time.monotonic() - began + pause
        await asyncio.sleep(pause * second)
        pause = min(2 * pause, 8)
