"""`cabbridge run`, noting how late each tick is: `python -m benchmarks.probed RESULT_FILE [OPTIONS]`."""

import sys
from array import array
from pathlib import Path

import bridge.cli.run
from bridge.cli.main import main
from bridge.loop import Loop


class ProbedLoop(Loop):
    def run(self, on_tick, duration_s=None):
        lateness_s = array("f", bytes(4 * round(duration_s * 60)))  # made at once, so that memory stays flat

        def probed():
            lateness_s[self.ticks - 1] = self.lateness_s() + self.lost_ticks / 60
            on_tick()

        super().run(probed, duration_s)
        Path(sys.argv[1]).write_bytes(lateness_s)


if __name__ == "__main__":
    bridge.cli.run.Loop = ProbedLoop
    main(["run", *sys.argv[2:]])
