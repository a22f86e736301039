"""Personal bests, kept in the config folder. A thread stores them, so that a slow disk never holds a tick."""

import logging
from collections.abc import Iterable
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from msgspec import to_builtins
lazy import tomlkit

from bridge.errors import UserError
from bridge.files.reading import FORMAT_VERSION, MEGABYTE, parse_toml, read_text
from bridge.files.validation import Table, validate
from bridge.files.writing import set_aside, write_atomically
from bridge.results import Best

log = logging.getLogger(__name__)

MAX_BYTES = 5 * MEGABYTE
CLOSE_WAIT_S = 5.0


class Contest(Table, frozen=True, kw_only=True):
    """A route and train, whose runs' scores can be compared. The file is empty for a built-in one."""

    route: str
    route_file: str = ""
    train: str
    train_file: str = ""
    set: str = ""  # a changed train has bests of its own


class _Entry(Contest, frozen=True, kw_only=True):
    sections: list[Best]


class _File(Table, frozen=True, kw_only=True):
    format: int = FORMAT_VERSION
    bests: list[_Entry] = []


_Scores = dict[Contest, dict[tuple[str, str], Best]]


class _Damaged(UserError):
    """The bests file is readable and not from a later cabbridge, but its content is invalid."""


def _add(scores: _Scores, contest: Contest, bests: Iterable[Best]) -> None:
    known = scores.setdefault(contest, {})
    for best in bests:
        if best.score > known.setdefault((best.origin, best.station), best).score:
            known[best.origin, best.station] = best


def _read(path: Path) -> _Scores:
    if not path.exists():
        return {}
    try:
        tables = parse_toml(read_text(path, MAX_BYTES))
        if type(version := tables.get("format")) is int and version > FORMAT_VERSION:
            raise OSError(0, "it is from a later cabbridge")
        entries = validate(tables, _File, path).bests
    except ValueError as error:
        raise _Damaged(f"{path}: not valid TOML: {error!s:.200}.") from error
    except UserError as error:
        raise error.__cause__ if isinstance(error.__cause__, OSError) else _Damaged(str(error)) from None
    scores: _Scores = {}
    for entry in entries:
        _add(
            scores, Contest(**{key: getattr(entry, key) for key in Contest.__struct_fields__}), entry.sections
        )
    return scores


def _text(scores: _Scores) -> str:
    entries = [
        to_builtins(contest) | {"sections": to_builtins(list(bests.values()))}
        for contest, bests in scores.items()
    ]
    return tomlkit.dumps({"format": FORMAT_VERSION, "bests": entries})


class PersonalBests:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._scores: _Scores = {}
        self._unsaved: SimpleQueue[tuple[Contest, list[Best]] | None] = SimpleQueue()
        self._writer: Thread | None = None
        try:
            self._scores = _read(path)
        except _Damaged as error:
            log.warning("%s Mend it, or the next personal best will set it aside and begin a new file", error)
        except OSError as error:
            log.warning("Cannot read the personal bests in %s: %s. It is left as it is", path, error.strerror)

    def of(self, contest: Contest) -> tuple[Best, ...]:
        return tuple(self._scores.get(contest, {}).values())

    def add(self, contest: Contest, bests: list[Best]) -> None:
        _add(self._scores, contest, bests)
        self._unsaved.put((contest, bests))
        if self._writer is None:
            self._writer = Thread(target=self._write_out, daemon=True)
            self._writer.start()

    def _write_out(self) -> None:
        """Saves new bests as they come. After a failure, the next new best or the exit retries them all."""
        new: _Scores = {}
        is_saved = True
        for contest, bests in iter(self._unsaved.get, None):
            _add(new, contest, bests)
            is_saved = self._try_to_save(new)
        if not is_saved:
            self._try_to_save(new)

    def _try_to_save(self, new: _Scores) -> bool:
        try:
            self._save(new)
        except OSError as error:
            log.warning("The personal best was not saved in %s: %s", self._path, error.strerror)
        except UserError as error:
            log.warning("The personal best was not saved. %s", error)
        else:
            return True
        return False

    def _save(self, new: _Scores) -> None:
        """Merges new bests into the file, rereading it first: another cab or the user may have changed it."""
        try:
            scores = _read(self._path)
        except _Damaged:
            log.warning("The damaged %s is now %s", self._path, set_aside(self._path).name)
            scores = {}
        for contest, bests in new.items():
            _add(scores, contest, bests.values())
        write_atomically(self._path, _text(scores).encode())

    def close(self) -> None:
        if self._writer:
            self._unsaved.put(None)
            self._writer.join(CLOSE_WAIT_S)
