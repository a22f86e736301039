"""The handles and buttons of a BIDS board."""

from bridge.controllers.decoder import Decoder


class BidsDecoder(Decoder):
    pass
