"""What users are told: errors, suggested names, and text that is safe to print."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO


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


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among `choices`."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    names = list(by_lower_case.values())
    return f"Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else ''}."


def printable(text: str) -> str:
    """Text from a user or a device, with nothing left that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\u3000" else ascii(char)[1:-1] for char in text)


def say(*texts: str, file: TextIO | None = None) -> None:
    """Prints lines that may hold users' or devices' text."""
    print(*(printable(line) for text in texts for line in text.split("\n")), sep="\n", file=file, flush=True)
