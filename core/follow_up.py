"""A reply to one of the bot's messages, as a line."""

import re
from collections import Counter
from collections.abc import Sequence

from core.commands import find_command
from core.parsing.text import split_line

_SUBJECT = re.compile(r"\bid=\w+")
_PRIOR = re.compile(r"\bprior=[\d.]+%?(?= |$)")
_A_PERCENT = re.compile(r"(?:(?:about|maybe|prior|pre-?test) |~)?(\d+(?:\.\d+)?) ?%\.?", re.I)
_COURTESY = re.compile(r"(thanks?( you)?|thx|ok(ay)?|got it|great|nice|cool|wow|lol)?\W*", re.I)


def asks_nothing(text: str) -> bool:
    """Thanks, or an emoji. In a group, an answer to that would only be noise."""
    return bool(_COURTESY.fullmatch(text.strip()))


def line_for_reply(text: str, buttons: Sequence[str]) -> str:
    """`buttons` are the lines on the message that was replied to. They say whose it is.

    Their `id=` comes along, so that a reply about one patient never changes the next one's case.
    """
    names = [split_line(button).name or "" for button in buttons]
    for button, name in zip(buttons, names, strict=True):
        found, subject = find_command(name), _SUBJECT.search(button)
        if found and found.takes_replies and subject:
            verb = found.takes_replies.split()[-1]
            # "Undo" or "close" alone means the button that does so.
            actions = {line.split()[1]: line for line in buttons if subject[0] in line.split()[2:]}
            if (word := text.strip(" .!").lower()) in actions.keys() - {verb}:
                return actions[word]
            words = re.sub(rf"(?i)^{verb} ", "", text)
            return f"{found.takes_replies} {words} {subject[0]}"
    return _with_typed_prior(text, buttons) or text


def _with_typed_prior(text: str, buttons: Sequence[str]) -> str:
    """A percent answers a message whose buttons differ only in their prior."""
    typed = _A_PERCENT.fullmatch(text.strip())
    if not typed:
        return ""
    lines = Counter(_PRIOR.sub(f"prior={typed[1]}%", button) for button in buttons)
    offered = [line for line, times in lines.items() if times > 1]
    return offered[0] if len(offered) == 1 else ""
