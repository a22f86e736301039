"""The panel in headless Chromium, against the real daemon."""

import re
import signal
from contextlib import ExitStack

import pytest

from tests.games.stand_ins import OpenGame, running
from tests.rig import wait_for
from tests.web.rig import Viewer, panel

LIVE, STALE = "body:not(.stale)", "body.stale"
OFF, P5 = b"TSG99\rTSA50\r", b"TSA95\r"


def show(page, process):
    page.goto(process.url)
    page.wait_for_selector(LIVE)


def angle(page, selector):
    return float(re.search(r"rotate\((.*?)deg", page.get_attribute(selector, "style"))[1])


def lit(page, part):
    return page.locator(f"#{part} .lit").evaluate_all(
        "all => all.map(each => each.dataset.lamp ?? each.textContent)"
    )


def test_the_needle_follows_the_train_and_a_lost_controller_shows(page):
    with panel("--train", "commuter") as process:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        show(page, process)
        # 0 to 140 km/h over 260 degrees, under an ATC limit of 90.
        assert angle(page, "#speed .needle") == -130
        assert angle(page, "#speed .atc") == angle(page, "#speed .limit") == pytest.approx(37.14)
        assert page.inner_text("#stop .name") == "Next: Osaki"
        assert page.inner_text("#stop .distance") == "2000m"

        process.mascon.send(OFF)
        wait_for(lambda: lit(page, "brake") == ["B0"] and "interlock" not in lit(page, "lamps"))
        process.mascon.send(P5)
        wait_for(lambda: int(page.text_content("#speed .digits")) >= 6)
        assert lit(page, "power") == ["P5"]
        assert int(page.text_content("#ammeter .figure")) > 0

        process.mascon.send(b"TSK99\rTSK00\r")  # pause, to hold the speed still
        page.get_by_text("Paused").wait_for()
        with Viewer(process.port) as viewer:
            kmh = viewer.frame()["speed_kmh"]
        assert angle(page, "#speed .needle") == pytest.approx(-130 + kmh * 260 / 140, abs=0.01)

        process.mascon.unplug()
        page.wait_for_selector("body.fault")
        assert "fault" in lit(page, "lamps")
        assert "Emergency brake until it is back" in page.inner_text("#messages")
        assert all(url.startswith(process.url) for url in requests)


def test_it_greys_out_within_a_second_of_a_stall_and_recovers(page):
    page.clock.install()
    with panel() as process:
        show(page, process)
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 2)  # from here the page's time is ours
        wait_for(lambda: page.clock.run_for(50) or page.is_visible(LIVE))
        process.send_signal(signal.SIGSTOP)
        try:
            # The daemon's last frames have arrived by the time that the server gives up on another.
            wait_for(lambda: page.request.get(f"{process.url}frames").status == 504)
            page.clock.run_for(999)
            assert page.is_visible("#outage")
            assert "grayscale(1)" in page.evaluate("getComputedStyle(panel).filter")
            assert not page.is_visible("#speed .digits")
        finally:
            process.send_signal(signal.SIGCONT)
        page.clock.resume()
        page.wait_for_selector(LIVE)
        assert page.is_visible("#speed .digits")


def test_it_reconnects_to_a_new_run_and_takes_that_trains_scales(page):
    with panel("--train", "tram") as process:
        show(page, process)
        assert page.locator("#speed .numeral").all_text_contents()[-1] == "50"
    page.wait_for_selector(STALE)
    with panel("--train", "shinkansen", web=process.port):
        page.wait_for_selector(LIVE)
        assert page.locator("#speed .numeral").all_text_contents()[-1] == "350"
        assert page.locator("#power .rung").first.inner_text() == "P13"


def test_names_stay_text(page, tmp_path):
    names = ["<script>", "<img src=x onerror=alert(1)>", "十日町 &amp;"]
    stations = ", ".join(f'{{ name = "{name}", km = {km} }}' for km, name in enumerate(["Start", *names]))
    (route := tmp_path / "route.toml").write_text(f'format = 1\nname = "<h1>"\nstations = [{stations}]\n')
    with panel("--route", route) as process:
        show(page, process)
        assert page.inner_text("#stop .name") == "Next: <script>"
        assert page.locator("#timetable .station").all_inner_texts() == [*names, ""]
        assert page.inner_text("#timetable .route") == "<h1>"
        assert page.locator("body script, img, h1").count() == 0


def test_a_refused_viewer_is_told_why_and_gets_the_next_place(page):
    with panel() as process:
        with ExitStack() as stack:
            for _ in range(32):
                stack.enter_context(Viewer(process.port))
            page.goto(process.url)
            page.get_by_text("The limit is 32 viewers").wait_for()
        page.wait_for_selector(LIVE)


def test_a_page_from_elsewhere_cannot_open_the_stream(page, tmp_path):
    opens = """(url) => new Promise((tell) => {
        Object.assign(new WebSocket(url), { onmessage: () => tell(true), onclose: () => tell(false) });
    })"""
    (stranger := tmp_path / "stranger.html").write_text("<p>")
    with panel() as process:
        for url, allowed in (process.url, True), (stranger.as_uri(), False):
            page.goto(url)
            assert page.evaluate(opens, f"ws://127.0.0.1:{process.port}/frames") is allowed


def test_what_a_game_does_not_say_is_blank_and_its_text_stays_text(page):
    state = {"train": {"name": "<b id=x>"}, "notice": "<img id=x>", "stop_m": 250}
    with running(OpenGame(**state)) as game, panel("--game", game.spec()) as process:
        show(page, process)
        page.get_by_text("<img id=x>").wait_for()
        assert page.locator("#x").count() == 0
        assert page.text_content("#speed .digits") == "72"
        assert page.locator(".needle:not(.off)").count() == 1
        assert page.locator(".lamp.unknown[data-lamp=doors_closed]").count() == 1
        assert not re.search("null|NaN|undefined|00:00|No stop", page.text_content("#panel"))
        game.stalled = True
        page.wait_for_selector("body.fault")
        assert (page.text_content("#speed .digits"), page.locator(".needle:not(.off)").count()) == (
            "\N{EN DASH}",
            0,
        )
