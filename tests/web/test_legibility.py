"""No text is cut, overlapped or under 10 px. CABBRIDGE_ALL_SCREENS=1 tries many more sizes."""

import os

from tests.web.scenes import extreme, scenes, sheets

# At least one for each layout in layout.css. A phone's height is what its browser leaves for the page.
SCREENS = "360x560 390x844 820x1180 480x320 667x331 1024x768 915x300 1920x480"
MORE_SCREENS = """
    320x568 360x640 375x553 375x667 390x664 412x732 412x915 430x932 480x800 600x1024 768x1024 1080x1920
    400x1280 480x1920 720x720 568x320 640x360 667x375 740x360 844x340 844x390 915x412 932x430 800x480 800x600
    1024x600 1180x820 1280x800 1366x768 1920x1080 2560x1080 1280x400 1280x480 1480x320 1920x360 1920x720
"""
PLACES, MORE_PLACES = "310x310", "220x220 600x140 390x844 1180x820 1920x480"
# With the smallest box that docs/web.md promises for each.
GAUGES = {
    **dict.fromkeys(["pressure", "ammeter", "clock"], "80x80"),
    **dict.fromkeys(["brake", "power"], "50x150"),
    **dict.fromkeys(["speed", "stop"], "130x130"),
    **dict.fromkeys(["lamps", "timetable", "line", "couplers", "messages"], "300x130"),
}
IS_THOROUGH = bool(os.environ.get("CABBRIDGE_ALL_SCREENS"))


def sizes(usual, more):
    return [tuple(map(int, size.split("x"))) for size in f"{usual} {more * IS_THOROUGH}".split()]


def faults_in_every_scene(stage):
    faults = []
    for name, frame in [*scenes().items(), ("extreme", extreme())]:
        stage.show(frame)
        assert stage.texts()
        faults += stage.faults(name, may_page=name == "extreme")
    return faults


def test_the_whole_panel_is_legible_on_every_screen(stage):
    stage.open()
    faults = []
    for width, height in sizes(SCREENS, MORE_SCREENS):
        stage.resize(width, height)
        faults += faults_in_every_scene(stage)
        shown = {each.get_attribute("id") for each in stage.page.locator("section:visible").all()}
        left_out = set(GAUGES) - shown - {"couplers", "clock"}
        assert left_out == ({"pressure", "ammeter", "timetable"} if height < width <= 620 else set())
    assert faults == []


def test_the_menu_and_the_results_are_legible_on_every_screen_and_alone(stage):
    faults = []
    for query, screens in (
        ("", sizes(SCREENS, MORE_SCREENS)),
        ("gauge=menu", sizes("480x320", "390x844 1920x480")),
    ):
        stage.open(query)
        for size in screens:
            stage.resize(*size)
            for name, frame in sheets().items():
                stage.show(frame)
                assert "Takanawa" in " ".join(stage.words("#menu"))
                faults += stage.faults(name, "#menu")
    assert faults == []


def test_each_gauge_is_legible_alone(stage):
    faults = []
    for gauge, smallest in GAUGES.items():
        stage.open(f"gauge={gauge}")
        for size in sizes(f"{smallest} {PLACES}", MORE_PLACES):
            stage.resize(*size)
            faults += faults_in_every_scene(stage)
    assert faults == []


def test_text_too_long_for_its_box_is_all_shown_in_turn(stage):
    lines_seen = """() => {
        const [turning] = document.querySelector("#messages").getAnimations({ subtree: true });
        const seen = new Set();
        for (let ms = 0; ms < turning.effect.getTiming().duration; ms += 1000) {
            turning.currentTime = ms;
            const { top } = turning.effect.target.getBoundingClientRect();
            for (const line of stage.texts(".words")) seen.add(Math.floor((line.bottom - top - 3) / 14));
        }
        return [seen.size, turning.effect.target.offsetHeight / 14];
    }"""
    stage.open("gauge=messages&width=300&height=50").show(extreme())
    seen, lines = stage.page.evaluate(lines_seen)
    assert seen == lines > len(stage.texts(".words"))


def test_the_notice_of_no_data_is_legible(stage):
    for query in (
        "",
        "gauge=speed&width=130",
        "gauge=brake&width=50&height=300",
        "gauge=lamps&height=50&width=700",
    ):
        stage.open(query).page.evaluate("stage.onOutage('The limit is 32 viewers. Close another one.')")
        assert "The limit is 32 viewers. Close another one." in stage.words("#outage")
        assert stage.faults("no data", "#outage") == []


def test_the_measuring_finds_each_kind_of_fault(stage):
    stage.open().show(scenes()["long names"])
    for style, fault in [
        ("#lamps small { font-size: 9px }", "'Horn' is 9.0 px"),
        ("#pressure .layer { width: 50px }", "'800' is 4.5 px"),
        ("#line canvas { height: 30% !important }", "'Takanawa Gateway' is 4."),
        ("#stop .station p { white-space: nowrap; font-size: 40px }", "Fernbf' is cut"),
        ("#line canvas { left: -300px }", "Fernbf' is cut"),
        ("#timetable small { margin-left: -2em !important }", "'22:58' overlaps '48'"),
        (".approach { top: -2em }", "'2888' is covered"),
        ("#speed .numeral { font-size: 22px }", "'120' touches a tick"),
    ]:
        spoiler = stage.page.add_style_tag(content=style)
        assert fault in "\n".join(stage.faults("spoilt"))
        spoiler.evaluate("(style) => style.remove()")
