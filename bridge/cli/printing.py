"""Prints lines that may hold users' or devices' text."""

from typing import TextIO

from bridge.errors import printable


def say(*texts: str, file: TextIO | None = None) -> None:
    print(*(printable(line) for text in texts for line in text.split("\n")), sep="\n", file=file, flush=True)
