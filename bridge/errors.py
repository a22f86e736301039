"""What users are told: errors, suggested names, and text that is safe to print."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from reprlib import Repr
from typing import TextIO
lazy from difflib import get_close_matches

LONGEST_QUOTED = 80


class UserError(Exception):
    """Names the file or device, the bad value and the remedy. Printed without a traceback."""


class SettingError(UserError):
    """Caused by a setting, which may have come from an option or from the config file."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@contextmanager
def blamed_on(key: str) -> Iterator[None]:
    try:
        yield
    except SettingError:
        raise
    except UserError as error:
        raise SettingError(key, str(error)) from error


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of, if any."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word[:LONGEST_QUOTED].lower(), by_lower_case, n=1)
    return by_lower_case[close[0]] if close else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among `choices`."""
    names = list(dict.fromkeys(choices))
    if meant := closest(word, names):
        return f"Did you mean '{meant}'?"
    return f"Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else ''}."


def quoted(value: object) -> str:
    """A user's value for a message, cut short however long or deeply nested it is."""
    short = Repr()
    short.maxstring = short.maxother = LONGEST_QUOTED
    short.maxlevel = 2
    try:
        return short.repr(value)
    except ValueError:  # Python will not print a whole number of thousands of digits
        return "the value"


def printable(text: str) -> str:
    """Text from a user or a device, with nothing left that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\u3000" else ascii(char)[1:-1] for char in text)


def say(*texts: str, file: TextIO | None = None) -> None:
    """Prints lines that may hold users' or devices' text."""
    print(*(printable(line) for text in texts for line in text.split("\n")), sep="\n", file=file, flush=True)
