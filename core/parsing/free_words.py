"""Finds the stretches of a line that are names or free words, not arguments."""

import re
from collections.abc import Iterator, Sequence

from core.parsing.kinds import Probability, Text
from core.parsing.source import Source
from core.parsing.tokens import MAX_TOKENS, Token, role_at, tokenize

# As in "prior 2 weeks of cough" and "prevalence 70 year old man".
_NO_PROBABILITY = re.compile(
    r"(?<!%)(?:[ -]?(?:y/?o|yrs?|years?|months?|mo|wks?|weeks?|days?|hours?|hrs?(?! ?\d)"
    r"|episodes?|times|admissions?)|st|nd|rd|th|[mfy]|d(?![ -]?dimer))\b",
    re.I,
)
_PLAIN_PRIOR = re.compile(r"(?:pre[ -]?test(?: prob\w*)?|prior|ptp|prevalence) [\d.]+%", re.I)


def free_words(tokens: Sequence[Token], source: Source) -> list[str]:
    return [t.text for t in tokens if t.role == "word" and isinstance(source.kinds[t.field], Text)]


def spares_free_words(before: Source, after: Source) -> bool:
    """A rewrite may make arguments of a name's ends, but not alter it or cut it in two."""
    old, new = take_text(before), take_text(after)
    typed = " ".join(before.text.split())
    intact = all(words.replace("\n", " ") in typed for words in free_words(new, after))
    strays = [sum(token.role == "unknown" for token in tokens) for tokens in (old, new)]
    return not free_words(old, before) or (intact and strays[1] <= strays[0])


def take_text(source: Source) -> list[Token]:
    """The line's tokens, with one word for each stretch that belongs to a Text field."""
    spare = next((n for n, k in source.kinds.items() if isinstance(k, Text) and k.unlabelled), "")
    unchained = "then" not in source.kinds and len(source.text) <= MAX_TOKENS
    if spare and unchained and not source.vocabulary.may_occur_in(source.text):
        return list(_stretch(source, spare, 0, len(source.text)))
    tokens = tokenize(source.text, source.vocabulary)
    starts = _argument_starts(tokens, source)
    kept: list[Token] = []
    index, covered = 0, 0
    while index < len(tokens):
        token, following = tokens[index], role_at(tokens, index + 1)
        if spare and not starts[index]:
            index += 1
            continue
        if spare:
            kept += _stretch(source, spare, covered, token.start)
        names_text = token.role == "label" and isinstance(source.kinds[token.field], Text)
        if names_text and following in ("equals", "unknown"):
            index += 1 + (following == "equals")
            start = tokens[index - 1].end
            while index < len(tokens) and not starts[index]:
                index += 1
            covered = tokens[index].start if index < len(tokens) else len(source.text)
            kept += _stretch(source, token.field, start, covered)
            continue
        length = 2 + (following == "equals") if spare and token.role == "label" else 1
        # Otherwise "test" is only a word of the sentence.
        kept += [] if names_text else tokens[index : index + length]
        index = min(index + length, len(tokens))
        covered = tokens[index - 1].end
    if spare:
        kept += _stretch(source, spare, covered, len(source.text))
    return kept


def _stretch(source: Source, field: str, start: int, end: int) -> Iterator[Token]:
    kind = source.kinds[field]
    row_end = "\n" if isinstance(kind, Text) and kind.is_sentence else " "
    rows = (" ".join(row.split()) for row in source.text[start:end].split("\n"))
    words = row_end.join(filter(None, rows)).strip(" ,;")
    if words.strip("."):
        yield Token("word", start, end, words, field, words)


def _argument_starts(tokens: Sequence[Token], source: Source) -> list[bool]:
    starts = [False] * len(tokens)
    keeps_priors = any(isinstance(k, Text) and k.is_sentence for k in source.kinds.values())
    could_end = True  # only arguments follow, so a name could end here
    for index, token in reversed(list(enumerate(tokens))):
        following = role_at(tokens, index + 1)
        if token.start and source.text[token.start - 1] not in " ,;\n" and token.text != "+":
            pass
        elif token.role == "label":
            kind = source.kinds[token.field]
            valued = following == "number" and kind.numeric
            if valued and isinstance(kind, Probability):
                valued = not _NO_PROBABILITY.match(source.text, tokens[index + 1].end)
                stated = source.text[token.start : tokens[index + 1].end]
                valued &= not (keeps_priors and _PLAIN_PRIOR.fullmatch(stated))
            starts[index] = following == "equals" or valued
        elif token.role == "word":
            starts[index] = could_end  # "positive" may be part of a name
        else:
            starts[index] = token.role == "then" and "then" in source.kinds
        if token.role not in ("word", "break"):
            could_end = starts[index]
    return starts
