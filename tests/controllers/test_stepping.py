"""Type 0: the keyboard and the gamepad."""

import re

import pytest

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.gamepad import with_pad_layout
from bridge.controllers.matching import Node
from bridge.controllers.protocols import make_decoder
from tests.bench import Bench, profile
from tests.controllers.generated import PAGE

UP, DOWN = b"\x1b[A", b"\x1b[B"


def typist(bench):
    send = bench.plug("keyboard")

    def press(*keys):
        for key in keys:
            send(key if isinstance(key, bytes) else key.encode())
            frame = bench.run(0.2)
        return frame.power, frame.brake

    return press, send


def test_under_a_brake_power_moves_only_toward_off():
    press, _ = typist(Bench())
    assert press("z") == (0, 8)
    assert press("m", *"zzzzzzz") == (5, 0)
    assert press("a") == (4, 0)
    assert press(".", "z") == (4, 1)
    assert press("a") == (3, 1)
    assert press("S", "a") == (0, 1)


@pytest.mark.parametrize("keys", ["/sm", "/m", ".........m"])
def test_emergency_takes_power_off(keys):
    press, _ = typist(Bench())
    assert press("m", *"zzzzz", *keys) == (0, 0)


def test_under_a_brake_the_dynamic_brake_still_works():
    press, _ = typist(Bench("freight"))
    assert press("m", *"aaa", "/", "a") == (-4, 9)
    assert press(*"zzzzz") == (0, 9)


@pytest.mark.parametrize(
    "pieces", [(b"\x1b", b"[D"), (b"\x1b[", b"D"), (b"\x1bO", b"D"), (b"\x1b[1;5", b"D"), (b"\x1b[[D",)]
)
def test_the_letter_that_ends_an_escape_sequence_is_no_key(pieces):
    bench = Bench()
    press, _ = typist(bench)
    press(*pieces)
    assert not bench.journey.doors_open
    press(b"\x1b", "d")
    assert bench.journey.doors_open


def test_the_start_of_an_escape_sequence_swallows_no_later_key():
    press, _ = typist(Bench())
    assert press("m", "z", b"\x1b[", ".") == (1, 1)
    assert press(b"\x1b[", b"", b"", "s") == (0, 1)


def test_a_step_into_emergency_counts_when_another_key_follows_at_once():
    bench = Bench()
    bench.plug("keyboard")(b".h")
    assert bench.tick().brake == 9


def test_an_arrow_key_counts_when_its_bytes_come_apart():
    press, _ = typist(Bench())
    assert press(b"\x1b", b"[", b"A") == (0, 7)


def test_two_keys_run_a_combined_handle():
    press, _ = typist(Bench())
    assert press(*[UP] * 10) == (2, 0)
    assert press(*[DOWN] * 3) == (0, 1)


def test_a_held_key_steps_at_a_human_rate_and_stops_short_of_emergency():
    bench = Bench()
    press, send = typist(bench)
    press("m")
    brakes = []
    for _ in range(90):
        send(b".")
        brakes.append(bench.run(2 / 60).brake)
    assert brakes[15] == 4  # half a second: the press, and three repeats 0.15 s apart or so
    assert bench.run(1).brake == 8
    assert press(".") == (0, 9)


def test_a_held_key_s_first_repeat_is_no_fresh_press():
    bench = Bench()
    press, send = typist(bench)
    assert press(",", ".") == (0, 8)
    bench.run(0.3)
    for _ in range(10):
        send(b".")
        assert bench.run(2 / 60).brake == 8
    assert bench.run(1).brake == 8


def test_the_emergency_key_acts_on_the_next_tick():
    bench = Bench()
    bench.plug("keyboard")(b"/")
    assert bench.tick().brake == 9


def test_a_freight_lever_runs_from_dynamic_8_to_power_8():
    press, _ = typist(Bench("freight"))
    assert press("m", *"a" * 9) == (-8, 0)
    assert press(*"z" * 17) == (8, 0)


def test_the_reverser():
    bench = Bench()
    press, _ = typist(bench)
    press("v", "v", "v", "m", "z", "z")
    assert bench.run(5).speed_kmh < 0


def test_a_gamepad_counts_a_press_shorter_than_a_tick_and_repeats_a_held_one():
    bench = Bench()
    send = bench.plug("gamepad")
    for _ in range(8):
        send(b"key305")
        send(b"")
    assert bench.tick().brake == 0
    send(b"key304")
    assert bench.run(0.3).brake == 1
    assert bench.run(0.3).brake == 3  # repeats at 0.4 s and 0.55 s
    assert bench.run(5).brake == 8
    send(b"")
    send(b"key304")
    assert bench.tick().brake == 9


@pytest.mark.parametrize(
    ("usb_id", "driver", "key_307"),
    [
        ("045e:0b13", "microsoft", "WEST"),
        ("0e6f:02a4", "xpad", "WEST"),
        ("054c:0ce6", "playstation", "NORTH"),
        ("057e:2009", "nintendo", "NORTH"),
    ],
)
def test_a_pad_s_buttons_are_named_by_their_places(usb_id, driver, key_307):
    node = Node("evdev", "/dev/input/event3", usb_id, driver=driver)
    laid_out = with_pad_layout(profile("gamepad"), node)
    assert with_pad_layout(laid_out, node) == laid_out  # a user who had swapped them keeps that
    decoder = make_decoder(laid_out)
    decoder.read(b"key307", 0)
    assert decoder.handles.buttons == (key_307,)


def encoder(bench, config_folder):
    """The example of docs/controllers.md."""
    (config_folder / "profiles").mkdir()
    example = re.search(r"# \S+/encoder.toml\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    (config_folder / "profiles/encoder.toml").write_text(example)
    bench.desk.connect("encoder", Catalogue().get("encoder"))
    return lambda data: bench.desk.feed("encoder", data, bench.time_s)


def test_each_word_is_one_step_however_fast_they_come(config_folder):
    bench = Bench()
    send = encoder(bench, config_folder)
    assert bench.says.notice == "Braked. To drive, press UP on encoder"
    send(b"\x00\xffUp\r\n" + b"Up\r\n" * 10 + b"Down \r\nStarting Up\r\nUp and away\r\n")
    assert bench.desk.demand(bench.notches)[:2] == (2, 0)
    bench.desk.disconnect("encoder", "unplugged")
    assert bench.run(0.1).brake == 9


def test_a_word_with_no_release_can_be_pressed_again(config_folder):
    bench = Bench()
    send = encoder(bench, config_folder)
    for _ in range(2):
        send(b"Horn\n")
        bench.step()
        assert (bench.pressed, bench.desk.held()) == (["horn"], set())
