"""The panel's sounds, rendered by the browser on a clock of the test's own, and then measured."""

import numpy as np
from msgspec.structs import replace

from bridge.frame import Lamp
from bridge.game_state import GameState
from bridge.holds import Hold, Reason
from bridge.menus import MenuRow, MenuView
from tests.web.scenes import standing
from tests.web.stage import as_sent

RATE_HZ, FRAME_S, SECONDS = 8000, 0.048, 3
SHUT = Lamp.DOORS_CLOSED
OFFLINE_AUDIO = f"""window.AudioContext = class extends OfflineAudioContext {{
    constructor() {{ super(1, {SECONDS * RATE_HZ}, {RATE_HZ}); window.speaker = this; }}
    get state() {{ return "running"; }}
    resume() {{}}
}}; null"""
PLAY = """async (frames) => {
    for (const [seconds, sent] of frames) {
        speaker.suspend(seconds).then(() => {
            if (sent) stage.onFrame(JSON.parse(sent));
            else stage.onOutage("Lost");
            OfflineAudioContext.prototype.resume.call(speaker);
        });
    }
    return (await speaker.startRendering()).getChannelData(0).join();
}"""


def listen(stage, lamps_at, **fields):
    """`lamps_at` gives the lamps at a time in seconds, or None for no data. Returns a function that gives
    the loudest pitch between two times, to 10 Hz, or 0 for silence."""
    stage.open("gauge=lamps").page.evaluate(OFFLINE_AUDIO)
    stage.page.mouse.click(5, 5)
    frames = [
        (
            seconds,
            lamps_at(seconds) is not None and as_sent(replace(standing(), lamps=lamps_at(seconds), **fields)),
        )
        for seconds in np.arange(0, SECONDS - FRAME_S, FRAME_S).tolist()
    ]
    samples = np.array(stage.page.evaluate(PLAY, frames).split(","), float)
    assert abs(samples).max() < 1

    def pitch_hz(from_s, to_s):
        part = samples[int(from_s * RATE_HZ) : int(to_s * RATE_HZ)]
        return 0 if abs(part).max() < 0.005 else round(int(abs(np.fft.rfft(part, RATE_HZ)).argmax()), -1)

    return pitch_hz


def test_nothing_sounds_before_a_tap(stage):
    stage.open().page.evaluate(OFFLINE_AUDIO)
    stage.show(replace(standing(), lamps=511))
    assert stage.page.evaluate("window.speaker") is None


def test_the_doors_chime_up_as_they_open_and_down_as_they_close(stage):
    pitch = listen(stage, lambda s: 0 if 0.5 < s < 2 else SHUT)
    assert pitch(0, 0.5) == pitch(1.6, 2) == 0
    assert pitch(0.5, 0.8) == pitch(2.4, 2.7) < pitch(0.9, 1.2) == pitch(2, 2.3)


def test_doors_that_were_not_seen_to_move_are_silent(stage):
    assert listen(stage, lambda s: SHUT if s < 1 else None if s < 2 else 0)(0, 3) == 0
    assert listen(stage, lambda s: SHUT * (s < 1), unknown_lamps=SHUT)(0, 3) == 0


def test_ats_rings_until_it_is_answered_and_a_trip_rings_higher(stage):
    pitch = listen(stage, lambda s: Lamp.ATS_WARNING if s < 1.5 else Lamp.ATS_BRAKE if s < 1.8 else 0)
    assert 0 < pitch(0.45, 0.75) < pitch(0, 0.3) == pitch(0.85, 1.15) < pitch(1.7, 2)
    assert pitch(2.7, 3) == 0


def test_ats_is_silent_in_a_pause(stage):
    assert listen(stage, lambda _: Lamp.ATS_WARNING, hold=Hold(Reason.PAUSED))(0, 3) == 0


def test_ats_is_silent_in_the_menu_unless_a_game_runs_on_behind_it(stage):
    menu = MenuView(page="main", rows=(MenuRow("resume"),), row_count=1)
    for reason in Reason.IN_MENU, Reason.LOST:
        assert listen(stage, lambda _: Lamp.ATS_BRAKE, menu=menu, hold=Hold(reason))(0, 3) == 0
    game = GameState(name="json", host="localhost", where="localhost:47210")
    assert listen(stage, lambda _: Lamp.ATS_WARNING, menu=menu, game=game)(0, 3) > 0


def test_the_horn_sounds_while_it_is_held_and_not_once_the_frames_stop(stage):
    pitch = listen(stage, lambda s: Lamp.HORN * (s < 0.01 or s > 1) if s < 2 else None)
    assert all(pitch(*span) for span in [(0.1, 0.2), (1.1, 1.2), (1.8, 1.9)])
    assert pitch(0.5, 1) == pitch(2.5, 3) == 0
