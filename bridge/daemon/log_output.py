"""Logs the cab's notices and menu, so that a cab with no screen can still be understood and worked."""

import logging

from msgspec.structs import replace

from bridge.daemon.daemon import Output
from bridge.frame import CabFrame
from bridge.holds import ADVICE, Reason
from bridge.results import Results
from bridge.units import Units
from bridge.views.captions import captions, guidance_text
from bridge.views.sheets import menu_hint, results_sheet, sheet, sheet_lines

log = logging.getLogger(__name__)

# Devices open within this many ticks. Until then, a notice that none is connected would mislead.
OPENING_TICKS = 15


def _log_lines(lines: list[str]) -> None:
    for line in filter(None, lines):
        log.info("%s", line)


def log_results(results: Results, units: Units) -> None:
    _log_lines(sheet_lines(results_sheet(results, units)))


class LogOutput(Output):
    """Logs each text when it appears. Advice is logged only once, and a pause does not repeat a notice."""

    def __init__(self) -> None:
        self._subjects: object = None
        self._said: tuple[str, ...] = ()
        self._notice_before_pause = ""
        self._advice: set[str] = set()
        self._menu_subjects: object = None
        self._guided: object = None

    def show(self, frame: CabFrame) -> None:
        if frame.tick < OPENING_TICKS and not frame.fault:
            return
        judged = frame.result, frame.penalties, frame.totals
        if (subjects := (frame.hold, frame.hold and frame.controllers, judged, frame.game)) != self._subjects:
            self._subjects = subjects
            self._log_captions(replace(frame, mismatches=()))  # each connection logs its own mismatch
        if (menu_subjects := (frame.menu, frame.menu_keys)) != self._menu_subjects:
            self._menu_subjects = menu_subjects
            self._log_menu(frame)
        guidance = frame.guidance
        if guidance and guidance.is_off_box and not frame.speed_kmh:
            if self._guided != (guidance.station, guidance.advice):
                log.info("%s: %s", guidance.station, guidance_text(guidance, frame.units))
            self._guided = guidance.station, guidance.advice
        elif not guidance:
            self._guided = None

    def _advise(self, text: str) -> None:
        if text and text not in self._advice:
            self._advice.add(text)
            log.info("%s", text)

    def _log_captions(self, frame: CabFrame) -> None:
        if frame.game:  # a game's own text may change many times a second, so it is for the screens only
            frame = replace(frame, game=replace(frame.game, captions=("", "", "")))
        notice, cue, report = captions(frame)
        reason = frame.hold.reason if frame.hold and not frame.game else None
        texts = (notice, cue if frame.game else "", report)
        said = (*self._said, self._notice_before_pause)
        if (
            frame.hold
            and frame.hold.reason in ADVICE
            and not (frame.game and (frame.game.loss or frame.game.flaw))
        ):
            self._advise(notice)
            said += (notice,)
        _log_lines([text for text in texts if text not in said])
        self._said = texts
        if reason not in (Reason.PAUSED, Reason.IN_MENU):
            self._notice_before_pause = notice

    def _log_menu(self, frame: CabFrame) -> None:
        if frame.menu and (shown := sheet(frame)):
            if shown.cursor is None:
                _log_lines(sheet_lines(shown))
            else:
                log.info("%s > %s", shown.title, " ".join(shown.rows[shown.cursor]).strip())
        self._advise(menu_hint(frame))
