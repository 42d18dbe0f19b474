"""One process that serves every platform with a token."""

import asyncio
import importlib
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from sqlalchemy.exc import OperationalError

from bot import heap
from bot.checks import database_problem, refuse_anothers_file
from bot.expiry import expire
from bot.plot_host import PlotHost
from bot.runner import Adapter, Runner
from bot.server import DATABASE, Server
from bot.settings import Settings, StartupError, Unreachable
from bot.storage_watch import StorageWatch
from bot.timers import PlatformTimers, pause
from core.commands import NAMES, find_command
from core.dispatch import apologise
from core.workup.row_wording import warm_up

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 25
EXPIRY_SECONDS = 3600
RETRY_SECONDS = (1, 30)  # the first pause before trying a platform again, and the longest
NO_PLATFORM = (
    "No token is set. Put TELEGRAM_BOT_TOKEN (from @BotFather), or SLACK_BOT_TOKEN and "
    "SLACK_APP_TOKEN (from https://api.slack.com/apps), in .env."
)


def _adapters(settings: Settings, runner: Runner) -> list[Adapter]:
    adapters: list[Adapter] = []
    if settings.telegram_bot_token:
        from bot.telegram.app import TelegramAdapter

        adapters.append(TelegramAdapter(settings, runner))
    if settings.has_slack:
        from bot.slack.app import SlackAdapter

        adapters.append(SlackAdapter(settings, runner))
    if not adapters:
        raise StartupError(NO_PLATFORM)
    return adapters


async def serve(settings: Settings) -> None:
    heap.share_between_threads()
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = Runner(replace(settings.services(), long_lived=True))
    try:
        await Service(settings, runner, _adapters(settings, runner)).run(stop)
    finally:
        runner.close()


class Service:
    def __init__(self, settings: Settings, runner: Runner, adapters: list[Adapter]) -> None:
        self._runner = runner
        self._adapters = adapters
        self._serving: list[Adapter] = []
        self._timers = PlatformTimers(runner, self._serving)
        self._storage = StorageWatch(runner)
        routes = [route for adapter in adapters for route in adapter.routes()]
        self._server = Server(settings, self._parts, routes + PlotHost(settings, runner).routes())

    async def run(self, stop: asyncio.Event) -> None:
        """Serve until `stop` is set, then finish the work in hand. Raises StartupError."""
        async with AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._server.stop)
            for adapter in self._adapters:
                cleanup.push_async_callback(adapter.stop)
            await self._warm_up()
            cleanup.enter_context(heap.setting_aside_what_is_loaded())
            await self._server.start()
            await cleanup.enter_async_context(self._timers_running())
            cleanup.push_async_callback(self._finish)
            try:
                async with asyncio.TaskGroup() as group:
                    jobs = [self._expire_hourly(stop), heap.keep_trimmed(), self._storage.run()]
                    jobs += map(self._connect, self._adapters)
                    tasks = [group.create_task(job) for job in jobs]
                    await stop.wait()
                    for task in tasks:
                        task.cancel()
            except* StartupError as refused:
                raise refused.exceptions[0] from None

    async def _warm_up(self) -> None:
        """Pay for imports, fonts and the migration before the first user is waiting."""
        importlib.import_module("scipy.special")
        warm_up(self._runner.services.library)
        for name in NAMES:
            find_command(name)
        if plot := (await self._runner.sample()).plot:
            await self._runner.draw(plot)
        refuse_anothers_file(self._runner.services.database_url)
        try:
            await self._runner.store_first(lambda db: None)
        except OperationalError as error:
            log.error("%s Serving without it until it is back.", database_problem(error))
        except Exception as error:
            raise StartupError(database_problem(error)) from None

    async def _connect(self, adapter: Adapter) -> None:
        wait, longest = RETRY_SECONDS
        while True:
            try:
                await adapter.start()
                break
            except StartupError as error:
                # A token found to be bad after an outage must not take the other platform down.
                after_outage = wait > RETRY_SECONDS[0] and bool(self._serving)
                if not (isinstance(error, Unreachable) or after_outage):
                    raise
                log.error("%s Trying again in %g s.", error, wait)
            except Exception as error:
                apologise(error)
            await asyncio.sleep(wait)
            wait = min(2 * wait, longest)
        self._serving.append(adapter)
        log.info("serving %s", adapter.platform)

    async def _expire_hourly(self, stop: asyncio.Event) -> None:
        clock = self._runner.services.clock
        expected = clock()
        while not stop.is_set():
            wait = EXPIRY_SECONDS
            # A clock that has jumped ahead is believed only if it is still there an hour later.
            now, expected = min(clock(), expected), clock() + EXPIRY_SECONDS
            try:
                await self._runner.store(expire, now)
            except Exception as error:
                apologise(error)
                wait = EXPIRY_SECONDS // 12
            await pause(wait, stop)

    @asynccontextmanager
    async def _timers_running(self) -> AsyncIterator[None]:
        done = asyncio.Event()
        loop = asyncio.create_task(self._timers.run(done))
        try:
            yield
        finally:
            done.set()
            await loop

    async def _finish(self) -> None:
        """The timer loop runs on meanwhile, so no other replica takes over what is in hand."""
        log.info("stopping")
        await self._server.withdraw()
        self._serving.clear()
        draining = (adapter.finish(SHUTDOWN_SECONDS) for adapter in self._adapters)
        await asyncio.gather(self._timers.drain(SHUTDOWN_SECONDS), *draining)
        try:
            if kept := await self._runner.keep_undelivered():
                log.info("%d replies are kept, and will be sent at the next start", kept)
        except Exception as error:
            apologise(error)

    async def _parts(self) -> dict[str, bool]:
        platforms = {
            adapter.platform: adapter in self._serving and await adapter.is_connected()
            for adapter in self._adapters
        }
        return {DATABASE: self._timers.database_up and not self._storage.problem, **platforms}
