"""What arrives on a port that was named as something else, and what to change."""

from bridge.holds import Arrival, Mismatch

_SENTENCES = {
    Arrival.DASHBOARD: "is the dashboard board{sample}. Swap the ports, or use --display PORT",
    Arrival.LEVERS: "is the lever board{sample}. Swap the ports, or use --controller levers:PORT",
    Arrival.BIDS: "sends{sample}, which is BIDS or GIPI. Use --display bids:PORT@{baud}",
    Arrival.MASTER_CONTROLLER: "sends{sample}. Use --controller master-controller:PORT@{baud}",
    Arrival.NUMBERS: "prints{sample}. If those are levers, use --controller numbers:PORT@{baud}",
    Arrival.UNKNOWN_NUMBERS: (
        "prints{sample}, where no lever is set up. Quit, and run `cabbridge calibrate numbers:PORT@{baud}`"
    ),
    Arrival.TEXT: (
        "prints{sample}, which is not its protocol. Check the port and the sketch, or write a `words` profile"
    ),
    Arrival.NOISE: (
        "sends only noise at {baud} baud:{sample}. Give its rate, as in PORT@9600. "
        "GIPI and most home-made boards use 9600, BIDS 19200 or 115200, "
        "a Master Controller 19200, and cabbridge's firmware 115200"
    ),
}


def mismatch_text(mismatch: Mismatch) -> str:
    sample = mismatch.sample and f' "{mismatch.sample}"'
    what = _SENTENCES[mismatch.arrival].format(sample=sample, baud=mismatch.baud)
    return f"{mismatch.controller or 'display'}: {mismatch.path} {what}"
