"""Sentences for a port that sends something other than the protocol it was named with, and what to change."""

from bridge.holds import Mismatch, Traffic

LONGEST_PATH = 28  # a name under /dev/serial/by-id/ would crowd the remedy off a small screen
_SENTENCES = {
    Traffic.DASHBOARD: "is the dashboard board{sample}. Swap the ports, or use --display PORT",
    Traffic.LEVERS: "is the lever board{sample}. Swap the ports, or use --controller levers:PORT",
    Traffic.BIDS: "sends{sample}, which is BIDS or GIPI. Use --display bids:PORT@{baud}",
    Traffic.MASTER_CONTROLLER: "sends{sample}. Use --controller master-controller:PORT@{baud}",
    Traffic.NUMBERS: "prints{sample}. If those are levers, use --controller numbers:PORT@{baud}",
    Traffic.UNKNOWN_NUMBERS: (
        "prints{sample}, where no lever is set up. Quit, and run `cabbridge calibrate numbers:PORT@{baud}`"
    ),
    Traffic.TEXT: (
        "prints{sample}, which is not its protocol. Check the port and the sketch, or write a `words` profile"
    ),
    Traffic.NOISE: "sends noise at {baud} baud:{sample}. Try PORT{other_rates}",
}
_USUAL_RATES = {
    9600: " (GIPI, home-made)",
    19200: " (BIDS, Master Controller)",
    115200: " (cabbridge, BIDS)",
    230400: "",
}


def mismatch_text(mismatch: Mismatch) -> str:
    sample = mismatch.sample and f' "{mismatch.sample}"'
    *rates, last = (f"@{baud}{users}" for baud, users in _USUAL_RATES.items() if baud != mismatch.baud)
    other_rates = f"{', '.join(rates)} or {last}"
    what = _SENTENCES[mismatch.traffic].format(sample=sample, baud=mismatch.baud, other_rates=other_rates)
    path = mismatch.path if len(mismatch.path) <= LONGEST_PATH else f"...{mismatch.path[3 - LONGEST_PATH :]}"
    return f"{mismatch.controller or 'display'}: {path} {what}"
