"""Sums and products with geometric terms."""

import pytest
from written_claims import search, theorem


@pytest.mark.parametrize(
    "text",
    [
        "N >= 1; a > -1 |- sum(a**j for j in range(N)) > 0",
        "N >= 0 |- prod(1 + 1/3**j for j in range(1, N + 1)) < 2",
        "N >= 0 |- prod(1 + 1/4**j for j in range(N)) <= 3",
    ],
)
def test_it_is_proved(text):
    assert theorem(search(text), 2)


@pytest.mark.parametrize(
    "text",
    [
        "N >= 1; a >= -1 |- sum(a**j for j in range(N)) > 0",
        "N >= 0 |- prod(1 + 1/3**j for j in range(1, N + 1)) < 1.5649",
    ],
)
def test_a_near_miss_is_not(text):
    assert not theorem(search(text), 1)
