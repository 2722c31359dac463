"""Sums of powers whose ratio may have either sign."""

from written_claims import search, theorem


def test_it_is_proved():
    assert theorem(search("N >= 1; a > -1 |- sum(a**j for j in range(N)) > 0"), 2)


def test_a_near_miss_is_not():
    assert not theorem(search("N >= 1; a >= -1 |- sum(a**j for j in range(N)) > 0"), 1)
