"""The few English words that keep a formula from serving as a premise, or from being called suspect."""

from __future__ import annotations

import re

FORMULA = "∘"  # stands for one in a sentence


def _words(*alternatives: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(alternatives)})\b{then}", re.IGNORECASE)


_AIM = _words(
    r"to (show|prove|verify|check|establish)|(will|shall|must|now|first|next|we|us) (show|prove)|we claim",
    r"want|wish|suffices|enough|goal|whether|contradict\w*|(not|n't) (true|hold|have|imply)",
    r"unless|instead of|recall the (claim|statement|conclusion)|to be (shown|proved)",
    then="[^.]*$",
)
_SUPPOSING = _words(
    r"let|suppose|assum\w+|if|when(ever)?|where|with|given|defin\w+|denot\w+|for|fix|set|consider|satisf\w+",
    r"such that|choose|choosing|take|setting|solv\w+|requir\w+",
)
_CONCLUDING = _words(r"then|we (have|get|obtain)|holds?|follows|one has|impl\w+|gives?|yields?")
_POSING = _words(
    r"let|suppose|assume|if|whenever|defin(e|ed|ing)|denote|set|choose|solv\w+|requir\w+|such that|satisf\w+",
    r"condition|provided|long as|need",
    then=r"( (?!we|then|gives?|yields?)\w+){0,5}\W*$",
)
_SOME = _words(r"for some|there (is|are|exists?)")
_SUPPOSED_HERE = _words(r"suppose|assum\w+|induct\w+|hypothesis|if|pick|choose")
_FOR_ALL = r"for (all|any|every|each)( \w+)?"
_EXPLAINING = re.compile(r"\W*(where|with|since|because|as|using|here)\b", re.IGNORECASE)


def is_aim(before: str) -> bool:
    """Whether what follows is still to be shown, or is denied."""
    return bool(_AIM.search(before))


def is_posed(before: str) -> bool:
    """Whether what follows is asked for, supposed or defined, and so not asserted."""
    return bool(_POSING.search(before)) or is_aim(before)


def is_alternative(before: str, after: str) -> bool:
    return bool(re.search(r"\beither\b|\bor\W*$", before, re.IGNORECASE) or re.match(r"[\s,]*or\b", after))


def is_particular(before: str, after: str, *, in_proof: bool) -> bool:
    """Whether its index names one value, as in a choice or the hypothesis of an induction."""
    around = f"{before} {after.partition('.')[0][:30]}"
    is_supposed = in_proof and _SUPPOSED_HERE.search(before) and not re.search(_FOR_ALL, around)
    return bool(is_supposed or _SOME.search(around))


def explains(before: str) -> bool:
    return bool(_EXPLAINING.match(before))


def quantifies(before: str, between: str | None) -> bool:
    """Whether these words make a formula general. `between` is the prose up to it, unless it came first."""
    if between is None:
        return bool(re.fullmatch(rf"[\s,]*(holds )?{_FOR_ALL}", before, re.IGNORECASE))
    return (
        bool(re.search(rf"{_FOR_ALL}$", before, re.IGNORECASE)) and len(between) < 25 and "." not in between
    )


def concludes(sentence: str) -> bool:
    return bool(_CONCLUDING.search(sentence))


def supposes(sentence: str, *, is_bound: bool) -> bool:
    """Whether the formula that ends this sentence of a statement is a hypothesis. When in doubt it is not."""
    supposing, concluding = list(_SUPPOSING.finditer(sentence)), list(_CONCLUDING.finditer(sentence))
    if concluding and (not supposing or concluding[-1].start() > supposing[-1].start()):
        return False
    if not supposing:
        return False
    # In "for all x > 0, f(x) > 1" the supposition is over by the second formula.
    since = sentence[supposing[-1].end() :]
    return (
        FORMULA not in since or bool(re.search(r"\b(and|that)\W*$", since)) or (is_bound and ":" not in since)
    )
