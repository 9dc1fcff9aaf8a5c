import pytest

from torchrig.store import cleanup
from torchrig.store.prefix import Prefix


@pytest.mark.parametrize(
    ("switches", "expected"),
    [([1], None), ([1, 2, 3], 2), ([1, 2, 3, 2], 1), ([1, 2, 3, 2, 4], 2), ([1, 2, 3, 2, 4, 2], 1), ([1, 2, 1], None)],
)
def test_a_rollback_passes_over_what_an_earlier_one_left_behind(tmp_path, switches, expected):
    prefix = Prefix(tmp_path)
    for moment, number in enumerate(switches):
        generation = prefix.generation(number)
        generation.path.mkdir(parents=True, exist_ok=True)
        generation.receipt_path.touch()
        prefix.switch_to(generation, moment)
    assert cleanup.previous(prefix) == (expected and prefix.generation(expected))
