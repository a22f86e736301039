import pytest
from msgspec.structs import replace

from bridge.controllers.profile import Words
from bridge.controllers.protocols import make_decoder
from tests.bench import profile


@pytest.mark.parametrize(
    ("line", "handles"), [(b"\xff\x00EB", (0, 9)), (b"\xffNEUTRAL", (0, 0)), (b"NOGO", (None, None))]
)
def test_noise_before_a_word_of_any_length_is_skipped_but_other_letters_are_not(line, handles):
    words = Words(handle={"EB": "EB", "FULL": "B8", "NEUTRAL": "N", "GO": "P1"})
    decoder = make_decoder(replace(profile("master-controller"), words=words, functions={}))
    decoder.read(line, 0)
    assert decoder.handles[:2] == handles
