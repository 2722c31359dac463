"""A key that means `assume` is never ignored."""

import pytest

from proofkit import InputError
from proofkit.read.goal_input import recorded_goal

GOAL = {"vars": {"x": "real"}, "claim": "x > 0"}
NEAR = "assumptions assumes Assume asume assmue assuming assume_2 hypotheses hyps given premises constraints"


@pytest.mark.parametrize("key", [*NEAR.split(), "assume "])
@pytest.mark.parametrize("rest", [{}, {"assume": ["x < 9"]}])
def test_a_near_miss_is_refused(key, rest):
    with pytest.raises(InputError, match=f"`{key}`.*`assume`"):
        recorded_goal(GOAL | rest | {key: ["x > 0"]})


def test_other_keys_are_ignored():
    others = "note source expect witness set tags author comment conclusion description issue resume".split()
    assert recorded_goal(GOAL | dict.fromkeys(others, "x > 0")) == recorded_goal(GOAL)
