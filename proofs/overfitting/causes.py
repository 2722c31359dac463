"""The causes that several errata share."""

FACING = "neurons may face left, so w_j ≥ 0 loses generality"
ORTHANT = "an orthant may have a chance below 2⁻ⁿ"
GRAM = "a bound on XᵀX/m - I/d is used for XXᵀ - I"
EARLY_KINK = "the first kink in Lemma A.7 may lie anywhere to the left"
