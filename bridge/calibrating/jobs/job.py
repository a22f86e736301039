"""The options of `calibrate`, and what every job that saves has in common."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from bridge.calibrating.flow import Task
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import lever_name
from bridge.calibrating.store import Store
from bridge.controllers.notch_names import Role
from bridge.errors import UserError, say

Kind = Literal["smooth", "detents", "valve"]
KINDS: tuple[Kind, ...] = ("smooth", "detents", "valve")

_NOTHING_SAVED = "Nothing was saved, and any earlier calibration is intact."


class Job(NamedTuple):
    device: str | None = None  # MODEL[:PATH]
    lever: Role | None = None
    kind: Kind | None = None
    detents: bool | None = None
    positions: str | None = None
    refit: bool = False
    buttons: bool = False
    thresholds: Sequence[float] = ()
    reversed: bool | None = None
    recording: Path | None = None
    reset: bool = False
    show: bool = False
    plot: Path | None = None

    @property
    def describes_lever(self) -> bool:
        return bool(self.kind or self.positions) or self.detents is not None


@contextmanager
def saving_nothing() -> Iterator[None]:
    """On an error or an interruption, also tells the user that nothing was saved."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{error}\n{_NOTHING_SAVED}") from error
    except KeyboardInterrupt:
        print(f"cabbridge: Interrupted. {_NOTHING_SAVED}", file=sys.stderr)
        raise


def save(store: Store, task: Task) -> None:
    with saving_nothing():
        store.save(task.result())
    say(f"Saved in {store.path}")
    if isinstance(task, LeverTask):
        store.save_visits(task.role, task.samples_to_keep())
        for role in store.unmeasured_home_made_levers():
            say(
                f"The {lever_name(role)} is not calibrated, so a broken wire on it would go unnoticed. "
                f"If it has a potentiometer, run this again with --lever {role}."
            )
