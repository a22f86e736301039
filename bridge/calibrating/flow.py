"""The guided calibration, as a state machine: reports, answers and ticks in; lines of text out."""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from bridge.calibrating.fitting.statistics import is_steady, spread
from bridge.calibrating.prompts import Prompt
from bridge.calibrating.sampler import Sample, Sampler, analog_places, readings_at
from bridge.controllers.profile import Controls, Profile
from bridge.errors import UserError
from bridge.units import TICKS_PER_S

FIRST_REPORT_HINT_S = 3
FIRST_REPORT_WAIT_S = 15
SILENCE_S = 2
# A lever that is still on its way is waited for, but only this long: an unconnected pin never settles.
SETTLING_TICKS = 3 * TICKS_PER_S
STEADINESS_CHECK_TICKS = 6
# A device with no more noise than this is measured well enough in a second.
QUIET_TICKS, QUIET_NOISE = TICKS_PER_S, 0.25


class Task(Protocol):
    """What is being learned. Its methods raise UserError if the readings will not do."""

    steps: list[Prompt]

    def review(self, holds: list[list[Sample]]) -> str:
        """Takes the samples of each step so far, and says what the last one showed."""

    def result(self) -> Controls: ...

    def remarks(self) -> list[str]:
        """What the user should know about the result before saving it."""


class Stage(Enum):
    LISTENING = auto()
    ASKING = auto()
    MEASURING = auto()
    TRYING = auto()
    ACCEPTED = auto()


class Flow:
    """Leads the user through a task's steps. Time counts from zero, and any early end raises UserError."""

    def __init__(
        self, profile: Profile, task: Task, preview: Callable[[Controls], tuple[Profile, list[str]]]
    ) -> None:
        """`preview` gives the profile as it would be with a result saved, and what to say about that."""
        self.task, self._preview = task, preview
        self.sampler = Sampler(profile)
        self.stage = Stage.LISTENING
        self.lines: deque[str] = deque()  # for the user, to be taken as they are shown
        self._holds: list[list[Sample]] = []
        self._samples: list[Sample] = []
        self._hinted = False
        self._measures_pace = profile.protocol == "numbers"  # timing its lines takes each step's whole time

    @property
    def wants_answer(self) -> bool:
        return self.stage in (Stage.ASKING, Stage.TRYING)

    def answer(self, yes: bool) -> None:
        if not yes:
            raise UserError("Stopped, as you asked.")
        self.stage = Stage.MEASURING if self.stage is Stage.ASKING else Stage.ACCEPTED

    def tick(self, now_s: float) -> None:
        sampler = self.sampler
        sampler.decoder.wait(now_s)
        heartbeat_ms, silent_s = sampler.profile.heartbeat_ms, now_s - sampler.heard_s
        if self.stage is Stage.LISTENING:
            self._listen(now_s)
        elif heartbeat_ms and not self._measures_pace and silent_s > heartbeat_ms / 1000:
            if silent_s > heartbeat_ms / 1000 + SILENCE_S:
                raise UserError(f"{sampler.profile.model} has gone silent. Check its cable and its power.")
        elif self.stage is Stage.MEASURING:
            self._measure(now_s)

    def _listen(self, now_s: float) -> None:
        model = self.sampler.profile.model
        if self.sampler.heard_s >= 0 or self.sampler.profile.words:  # words come only when a handle moves
            self._ask()
        elif now_s > FIRST_REPORT_WAIT_S:
            raise UserError(
                f"No {model} report came in {FIRST_REPORT_WAIT_S} s. Check the model, the port and its speed."
            )
        elif now_s > FIRST_REPORT_HINT_S and not self._hinted:
            self._hinted = True
            self.lines.append(f"Waiting for {model} to report. Move a lever.")

    def _ask(self) -> None:
        done, steps = len(self._holds), self.task.steps
        self.stage, self._samples = Stage.ASKING, []
        self.lines.append(f"{done + 1}/{len(steps)} {steps[done].instruction} Press Enter.")

    def _finished_hold(self, wanted_ticks: int) -> list[Sample] | None:
        extra = len(self._samples) - wanted_ticks
        is_early = extra < 0
        if len(self._samples) != QUIET_TICKS if is_early else extra % STEADINESS_CHECK_TICKS:
            return None
        hold = self._samples[-wanted_ticks:]
        inputs = [readings_at(place, hold) for place in analog_places(self.sampler.profile, hold)]
        if is_early and (self._measures_pace or any(spread(each) > QUIET_NOISE for each in inputs)):
            return None
        return hold if extra >= SETTLING_TICKS or all(map(is_steady, inputs)) else None

    def _measure(self, now_s: float) -> None:
        self._samples.append(self.sampler.latest)
        step = self.task.steps[len(self._holds)]
        if (hold := self._finished_hold(round(step.seconds * TICKS_PER_S))) is None:
            return
        self._holds.append(hold)
        self.lines.append(f"    {step.name}: {self.task.review(self._holds)}")
        if len(self._holds) < len(self.task.steps):
            self._ask()
            return
        profile, remarks = self._preview(self.task.result())
        self.sampler.decode_as(profile, now_s)
        self.stage = Stage.TRYING
        self.lines += [*remarks, *self.task.remarks(), "Try it out. Save? Enter or y saves, and n does not."]
