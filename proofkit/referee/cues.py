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
_SOME = _words(r"for some|there (is|are|exists?)|be the (first|last|least|largest|smallest|greatest)")
_STARTING = r"(^|[.:)] )\W*((and|but|now|next|first|finally|similarly|likewise|however|hand),? )*"
_CASE = re.compile(
    rf"{_STARTING}case\b|\b(base|first|second|other|remaining|last|in the|both|either|all|each|any) cases?\b"
    r"|\binducti\w+ step",
    re.IGNORECASE,
)
_JOINING = _words(r"(both|either|all|each|any) cases?")
_OPENING = re.compile(rf"{_STARTING}(if|when|(we |let us )?(suppose|assume))\b|\bhand,? if\b", re.IGNORECASE)
_TURNING = re.compile(
    rf"{_STARTING}(if|when)\b|\b(otherwise|converse(ly)?|other direction|hand,? if|instead|alternatively)\b"
    r"|\b(now|next|finally),? (we |let us )?(suppose|assume)\b|\b(suppose|assume) (now|next)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\b(for (example|instance)|special case|in the case)\b|^\W*(if|when)\b", re.IGNORECASE)
_NAMING = _words(r"let|define|set|setting|put|choose|choosing|take|taking", then=r"( \w+){0,4}\W*$")
_ARBITRARY = re.compile(r"\W*(be|is) (an?|any|some)\b", re.IGNORECASE)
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
    is_supposed = in_proof and _SUPPOSED_HERE.search(before) and not generalises(before, after)
    return bool(is_supposed or _SOME.search(around))


def generalises(before: str, after: str) -> bool:
    return bool(re.search(_FOR_ALL, f"{before} {after.partition('.')[0][:30]}", re.IGNORECASE))


def names_case(before: str) -> bool:
    return bool(_CASE.search(before))


def joins_cases(before: str) -> bool:
    return bool(_JOINING.search(before))


def opens_case(before: str) -> bool:
    return bool(_OPENING.search(before))


def turns(before: str) -> bool:
    """Whether the text leaves what it last supposed."""
    return bool(_TURNING.search(before))


def is_aside(sentence: str) -> bool:
    """Whether it is about an example or a case, which the text then leaves."""
    return bool(_ASIDE.search(sentence))


def names(before: str) -> bool:
    """Whether an equation that follows gives its left side a new meaning."""
    return bool(_NAMING.search(before))


def is_arbitrary(after: str) -> bool:
    """As f is in "let f be a convex function"."""
    return bool(_ARBITRARY.match(after))


def explains(before: str) -> bool:
    return bool(_EXPLAINING.match(before))


def quantifies(before: str, between: str | None) -> bool:
    """Whether these words make a formula general. `between` is the prose up to it, unless it came first."""
    if between is None:
        return bool(re.fullmatch(rf"[\s,]*(holds )?{_FOR_ALL}", before, re.IGNORECASE))
    return (
        bool(re.search(rf"{_FOR_ALL}$", before, re.IGNORECASE)) and len(between) < 25 and "." not in between
    )


def introduces(sentence: str) -> bool:
    """Whether all of it, so far, sets the scene."""
    return bool(re.match(r"\W*(let|suppose|assume|fix)\b", sentence, re.IGNORECASE)) and not concludes(
        sentence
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
