"""The longest gap between a dashboard's frames while the menu loads a route of the largest size allowed."""

import time
from collections.abc import Callable

from benchmarks.options import empty_config_folder, size
from tests.mascon import DOWN, UP, tap
from tests.rig import Board, daemon

ROUTE_BYTES = size(19_900_000, short=1_000_000)
STALE_MS = 500  # when a board shows that it has no data


def large_route() -> str:
    parts, length = ['name = "Large"\n'], 0
    while length < ROUTE_BYTES:
        km = len(parts)
        parts.append(
            f'[[stations]]\nname = "Station {km}"\nkm = {km / 10}\n'
            f"[[limits]]\nfrom_km = {km / 10}\nto_km = {km / 10 + 0.05:.2f}\nkmh = {60 + km % 40}\n"
            f"[[grades]]\nfrom_km = {km / 10}\nto_km = {km / 10 + 0.05:.2f}\npermille = {km % 9}\n"
            f"[[signals]]\nkm = {km / 10 + 0.02:.2f}\n"
        )
        length += len(parts[-1])
    return "".join(parts)


def watch(dash: Board, name: str, until: Callable[[float], bool]) -> None:
    """Reads frames until a second after `until`, which is given the seconds so far."""
    began_s = last_s = time.monotonic()
    longest_s, end_s = 0.0, None
    while end_s is None or last_s < end_s:
        dash.state()
        longest_s, last_s = max(longest_s, time.monotonic() - last_s), time.monotonic()
        end_s = end_s or (last_s + 1 if until(last_s - began_s) else None)
    print(f"{name:24}{last_s - began_s - 1:6.1f} s   longest gap {longest_s * 1000:4.0f} ms of {STALE_MS}")


def main() -> None:
    with empty_config_folder() as folder, Board() as mascon, Board() as dash:
        (routes := folder / "routes").mkdir()
        (routes / "large.toml").write_text(large_route())
        words = "--controller", f"master-controller:{mascon.path}", "--display", dash.path
        with daemon("run", "--record", folder / "drive.jsonl", *words) as run:
            run.wait_to_say("connected on", 2)
            dash.greet()
            dash.state()
            watch(dash, "standing", lambda seconds: seconds > 5)
            for name, buttons in ("load", "BBBABBA"), ("restart", "BBA"), ("back to a small one", "BBBACA"):
                starts = _starts(run.log)
                mascon.send(DOWN["S"])
                for _ in range(90):
                    dash.state()
                mascon.send(UP["S"] + tap(buttons))
                watch(dash, name, lambda _, starts=starts: _starts(run.log) > starts)


def _starts(log: str) -> int:
    return log.count("commuter on ") + log.count("Freight on ")


if __name__ == "__main__":
    main()
