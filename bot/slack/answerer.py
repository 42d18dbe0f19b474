"""Where the reply to a user goes, and what is tried next when Slack will not take it there."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot import sending
from bot.slack.calls import Rejected, SlackFailure, Unavailable, Unconfirmed
from bot.slack.delivery import NO_PICTURE, NOT_A_MEMBER, Courier, Send, draft_of
from bot.slack.files import Draw
from bot.slack.manifest import BOT_NAME
from bot.slack.origin import Clicked, Origin
from bot.slack.render import Draft, Json, Posted
from bot.slack.workspace import Workspace
from bot.tasks import meanwhile
from core.commands import HOME_LINE
from core.messages import Attachment, Button, Chat, Picture, Reply, line

log = logging.getLogger(__name__)

Address = Callable[[Picture, str], Awaitable[str | None]]

OUTAGE_PAUSES = (16, 48, 96)  # in backoffs: 80 seconds in all

INVITE = (
    f"I am not in this channel. Type /invite @{BOT_NAME} so that I can post pictures, "
    "timed quizzes and daily questions here."
)
NO_INVITE = "I cannot join this conversation. Timed quizzes and daily questions need a channel."
UNCONFIRMED = "Slack did not confirm that this was posted, so here is a copy for you."
UNPOSTED = "Slack would not post this in the channel, so only you can see it."
PICTURE_IN_THREAD = "The picture is in the thread."
PICTURE_IN_DM = "The picture is in your direct messages with me."
FILE_IN_DM = "The file is in your direct messages with me."
FILE_FOLLOWS = "I am sending the file to your direct messages with me."
NO_FILE = "Slack would not take the file. Please try again later."
IN_MESSAGES = "This continues in the Messages tab."


class Answerer(Courier):
    """Sends the reply to something that a user did."""

    def __init__(
        self, workspace: Workspace, draw: Draw, address: Address, origin: Origin, threads: bool
    ) -> None:
        super().__init__(workspace, draw)
        self._address = address
        self._origin = origin
        self._threads = threads

    async def deliver(self, reply: Reply) -> None:
        """Raises SlackFailure if the reply did not reach those it is for."""
        origin, draft = self._origin, draft_of(reply, self._origin.chat)
        if origin.form and not reply.ok:
            draft = replace(draft, form_button=origin.form.button("Back to the form"))
        if origin.home:
            await self._show_at_home(draft)
        elif _for_asker_alone(reply, origin.chat):
            whisper = partial(self._whisper, replace_original=self._spends_click(reply))
            await self._with_file_to_dm(partial(self._without_files, whisper), draft)
        else:
            await self._show_to_all(draft)

    async def _with_file_to_dm(
        self, show: Callable[[Draft], Awaitable[object]], draft: Draft
    ) -> None:
        """The text does not wait for the file, whose allowance every picture shares."""
        if draft.reply.attachment is None:
            await show(draft)
            return
        state = sending.current()
        state.owes_file = True
        with meanwhile(self._file_to_dm(draft.reply.attachment)) as upload:
            try:
                await show(draft.noting(FILE_FOLLOWS))
            except Exception:
                await upload  # the text may have arrived, and the file is of use without it
                raise
            if not await upload:
                with suppress(SlackFailure):
                    await self._whisper(_remark(NO_FILE))
        state.owes_file = False

    async def _without_files(
        self, show: Callable[[Draft], Awaitable[object]], draft: Draft
    ) -> None:
        """For a message that cannot hold a file: its picture has an address, or follows apart."""
        hosted = await self._by_address(draft)
        if hosted or not draft.reply.plot:
            await show(hosted or draft)
            return
        with meanwhile(self.with_picture(draft)) as upload:
            await show(draft.noting(PICTURE_IN_DM))
            sending.current().arrived()
            if PICTURE_IN_DM not in (await self._picture_to_dm(await upload)).notes:
                await self._whisper_if_possible(_remark(NO_PICTURE))

    async def _by_address(self, draft: Draft) -> Draft | None:
        """With a public URL, any message can show its picture."""
        plot = draft.reply.plot
        url = await self._address(plot, draft.reply.subject) if plot else None
        return replace(draft, file_id=None, image_url=url) if url else None

    async def _instead_of_address(self, draft: Draft) -> Draft:
        draft = await self.with_picture(draft)
        return draft if self._origin.home else await self._picture_to_dm(draft)

    def _spends_click(self, reply: Reply) -> bool:
        """Whether the reply does away with the ephemeral message that was clicked."""
        clicked = self._origin.clicked
        if not (clicked and clicked.ephemeral) or reply.failed:
            return False
        return clicked.refusal or (reply.ok and reply.placement == "replace")

    async def _show_to_all(self, draft: Draft) -> None:
        reply, clicked = draft.reply, self._origin.clicked
        try:
            if clicked and not clicked.ephemeral and reply.placement == "replace":
                await self._replace(clicked, draft)
            else:
                await self._post(draft)
        except SlackFailure as error:
            log.warning("post failed: %s", error.code)
            unconfirmed = isinstance(error, Unconfirmed)
            copy = draft.noting(UNCONFIRMED if unconfirmed else UNPOSTED)
            if not reply.receipt:
                await self._whisper(copy)
            else:
                if error.code in NOT_A_MEMBER:
                    await self._whisper_if_possible(_remark(self._membership_note))
                raise
        else:
            if self._spends_click(reply):
                with suppress(SlackFailure):
                    await self._respond({"delete_original": True})
        place = self._origin.chat.id, self._thread_for(reply)
        if reply.attachment and not await self._share(reply.attachment, *place):
            note = FILE_IN_DM if await self._file_to_dm(reply.attachment) else NO_FILE
            await self._whisper_if_possible(_remark(note))

    def _thread_for(self, reply: Reply) -> str:
        """What the whole chat must get goes where its timers will post."""
        return self._origin.chat.topic if reply.receipt else self._origin.thread

    async def _post(self, draft: Draft) -> None:
        origin = self._origin
        if origin.credited and not origin.chat.direct:
            draft = replace(draft, asker=origin.user.id)
        try:
            posted = await self.post(origin.chat.id, draft, self._thread_for(draft.reply))
        except Rejected as error:
            if not origin.response_url:
                raise
            await self._respond_to_all(draft, error, replace_original=False)
        else:
            if draft.reply.plot and not posted.file_id:
                await self._whisper_if_possible(_remark(NO_PICTURE))

    async def _replace(self, clicked: Clicked, draft: Draft) -> None:
        """The text changes at once. A new picture then takes the old one's place."""
        workspace, posted = self.workspace, Posted(self._origin.chat.id, clicked.ts)
        is_newest, below = workspace.begin_edit(clicked.ts), workspace.pictures_below.get(posted)
        known = workspace.files.known(draft.reply.plot)
        unchanged = known is not None and known in (clicked.file_id, below)
        text = replace(draft, file_id=known if known == clicked.file_id else None, is_edit=True)
        update = partial(workspace.update, *posted)
        with meanwhile(self.with_picture(text)) as upload:
            edited = True
            try:
                await self._send(update, text)
            except SlackFailure as error:
                if error.code == "message_not_found":
                    await self._post(draft)
                    return
                if error.code in NOT_A_MEMBER:
                    await self._respond_to_all(draft, error, replace_original=True)
                    return
                # A response URL takes no file, so the picture can only go in the thread.
                edited, unchanged = False, unchanged and known == below
                note = [PICTURE_IN_THREAD] if draft.reply.plot and not unchanged else []
                await self._respond_or_raise(draft.noting(*note), error, replace_original=True)
            sending.current().arrived()
            if draft.reply.plot and not unchanged:
                await self._change_picture(clicked, await upload, edited, is_newest)
        if not unchanged and (stale := workspace.pictures_below.pop(posted, None)):
            await workspace.files.take_down(stale, posted.channel)

    async def _change_picture(
        self, clicked: Clicked, draft: Draft, editable: bool, is_newest: Callable[[], bool]
    ) -> None:
        channel, workspace = self._origin.chat.id, self.workspace

        async def in_thread() -> bool:
            with suppress(SlackFailure):
                post = partial(workspace.post, channel, thread=clicked.thread)
                return bool((await self._send(post, _without_buttons(draft))).file_id)
            return False

        # An edit may show a new picture as broken, whereas a post always shows it.
        shown = bool(draft.file_id) and (self._threads or not editable) and await in_thread()
        if editable and is_newest():
            note = PICTURE_IN_THREAD if shown else NO_PICTURE
            try:
                await self._send(partial(workspace.update, channel, clicked.ts), draft, note)
            except SlackFailure:
                if draft.file_id and not shown:
                    await in_thread()

    async def _respond_to_all(
        self, draft: Draft, cause: SlackFailure, replace_original: bool
    ) -> None:
        if cause.code in NOT_A_MEMBER:
            draft = draft.noting(self._membership_note)
        respond = partial(self._respond_or_raise, cause=cause, replace_original=replace_original)
        await self._without_files(respond, draft)

    async def _respond_or_raise(
        self, draft: Draft, cause: SlackFailure, replace_original: bool
    ) -> None:
        how = _response("in_channel", replace_original, self._thread_for(draft.reply))
        try:
            await self._send(lambda body: self._respond(body | how), draft)
        except Rejected:
            raise cause from None

    @property
    def _membership_note(self) -> str:
        return NO_INVITE if self._origin.chat.id.startswith("D") else INVITE

    async def _respond(self, body: Json) -> None:
        if not self._origin.response_url:
            raise Rejected("no_response_url")
        await self.workspace.respond(self._origin.response_url, body)

    async def _whisper(
        self, draft: Draft, replace_original: bool = False, pauses: Sequence[int] = OUTAGE_PAUSES
    ) -> None:
        """To the asker alone. Nobody else would see a repeat, so any failure tries the next way.

        This is the last resort, so if every way is failing it waits for Slack to come back.
        """
        chat, user = self._origin.chat, self._origin.user
        thread = "" if self._origin.opens_thread else self._origin.thread
        how = _response("ephemeral", replace_original, thread)
        ways: list[Send] = [
            lambda body: self._respond(body | how),
            partial(self.workspace.post_ephemeral, chat.id, user.id, thread=thread),
        ]
        for send in ways:
            with suppress(SlackFailure):
                await self._send(send, draft)
                return
        try:
            # A button pressed there would run in the wrong chat.
            await self._send(partial(self.workspace.post, user.id), _without_buttons(draft))
        except (Unavailable, Unconfirmed):
            for pause in pauses:
                await asyncio.sleep(pause * self.workspace.waits.backoff)
                with suppress(SlackFailure):
                    await self._send(ways[0 if self._origin.response_url else 1], draft)
                    return
            raise

    async def _whisper_if_possible(self, draft: Draft) -> None:
        with suppress(SlackFailure):
            await self._whisper(draft, pauses=())

    async def _picture_to_dm(self, draft: Draft) -> Draft:
        """For a message that cannot hold a file. Returns the draft that says where it went."""
        if not draft.file_id:
            return draft
        note = NO_PICTURE
        with suppress(SlackFailure):
            post = partial(self.workspace.post, self._origin.user.id)
            if (
                await self._send(post, replace(_without_buttons(draft), notes=(), asker=""))
            ).file_id:
                note = PICTURE_IN_DM
        return replace(draft, file_id=None).noting(note)

    async def _file_to_dm(self, attachment: Attachment) -> bool:
        with suppress(SlackFailure):
            channel = await self.workspace.direct_channel(self._origin.user.id)
            return await self._share(attachment, channel)
        return False

    async def _show_at_home(self, draft: Draft) -> None:
        origin = self._origin
        publish = partial(self.workspace.publish_home, origin.user.id)
        if draft.reply.receipt:
            # Timers will carry on from it, and they post messages.
            await self._show_to_all(draft)
            with suppress(SlackFailure):
                await self._send(publish, _with_way_home(_remark(IN_MESSAGES)))
        else:
            await self._with_file_to_dm(partial(self._publish, publish), draft)

    async def _publish(self, publish: Send, draft: Draft) -> None:
        origin = self._origin
        is_newest = self.workspace.begin_edit(origin.user.id)
        draft = await self._by_address(draft) or draft
        draft = _with_way_home(draft) if origin.left_home else draft
        plot = draft.reply.plot
        if not plot or draft.image_url or self.workspace.files.known(plot):
            await self._send(publish, draft if draft.image_url else await self.with_picture(draft))
            return
        with meanwhile(self.with_picture(draft)) as upload:
            await self._send(publish, draft)
            draft = await upload
        if is_newest():
            with suppress(SlackFailure):
                await self._send(publish, draft)


def _response(audience: str, replace_original: bool, thread: str) -> Json:
    place = {"thread_ts": thread} if thread and not replace_original else {}
    return {"response_type": audience, "replace_original": replace_original, **place}


def _remark(text: str) -> Draft:
    return Draft(Reply([line(text)]))


def _without_buttons(draft: Draft) -> Draft:
    return replace(draft, reply=replace(draft.reply, buttons=()), form_button=None)


def _with_way_home(draft: Draft) -> Draft:
    buttons = [*draft.reply.buttons, [Button("Back to Home", HOME_LINE)]]
    return replace(draft, reply=replace(draft.reply, buttons=buttons))


def _for_asker_alone(reply: Reply, chat: Chat) -> bool:
    if not reply.ok or reply.placement == "notice":
        return True
    only_an_example = reply.form and not (reply.plot or reply.attachment or reply.receipt)
    return not chat.direct and bool(reply.private or only_an_example)
