"""The few English words that keep a formula from serving as a premise, or from being called suspect."""

from __future__ import annotations

import re

FORMULA = "∘"  # stands for one in a sentence


def _words(*alternatives: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(alternatives)})\b{then}", re.IGNORECASE)


_AIM = _words(
    r"to (show|prove|verify|check|establish)|(will|shall|must|now|first|next|we|us) (show|prove)|we claim",
    r"want|wish|suffices|enough|goal|whether|contradict\w*|(not|n't|cannot) (true|hold|have|imply)",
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
_SOME = _words(
    r"for some|there (is|are|exists?)|be the (first|last|least|largest|smallest|greatest)",
    r"for (all |every )?(even|odd)|(indices|rounds|steps|iterations) (with|such that|(for|at|in) which)",
)
_SELECTING = _words(r"such that|which|with|satisfying", then=r"\s*$")
_HOLDING = _words(r"(holds|true|proved) (at|for|up to)", then=r"( \w+){0,2}\s*$")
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
_LEAVING = _words(r"otherwise|else|in general|for the remaining|(this|that|it) fails")
_BRANCHING = re.compile(
    r"(^\[?(\(?\w+\))?\]?"
    r"|\b(if|when|for|case|(suppose|assume|consider)( now| first| next)?( that| where)?))\s*$",
    re.IGNORECASE,
)
_OPPOSITES = [
    [re.compile(side, re.IGNORECASE) for side in pair]
    for pair in (
        (r"\bunder (the null|\$H_\{?0)", r"\bunder (the alternative|\$H_\{?[1a])"),
        (r"\bfor even\b", r"\bfor odd\b"),
        (
            r"\bon (the|this) (good )?event\b(?!.*\^\{?c)",
            r"\b(on (the|its) complement|off th\w+ event)|\bon\b[ a-z]*\$.*\^\{?c",
        ),
        (r"\bformer case", r"\blatter case"),
        (r"\$\(?\\(Rightarrow|implies)\)?$", r"\$\(?\\(Leftarrow|impliedby)\)?$"),
    )
]
_ABSURD = re.compile(
    rf"{_STARTING}(we |let us )?(suppose|assume)\b[^.]*\b(contradiction|contrary|not\.)"
    r"|\b(for|towards?|by)( a| the sake of| way of)? contradiction",
    re.IGNORECASE,
)
_REFUTING = _words(r"contradict\w*|absurd|is impossible")
_BY_CHANCE = _words(
    r"(the|this) (good )?event|with high probability", r"probability (at least|that)|probability(?= ∘)"
)
_ASSUMING = _words(r"(suppose|assume|if)( that)?", then=r"\W*$")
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
    return bool(
        re.search(r"\beither\b|\b(or|probability that)\W*$", before, re.IGNORECASE)
        or re.match(r"[\s,]*or\b", after)
    )


def is_particular(before: str, after: str, *, in_proof: bool) -> bool:
    """Whether its index names one value, as in a choice or the hypothesis of an induction."""
    around = f"{before} {after.partition('.')[0][:30]}"
    is_supposed = in_proof and _SUPPOSED_HERE.search(before) and not generalises(before, after)
    return bool(is_supposed or _SOME.search(around))


def generalises(before: str, after: str) -> bool:
    return bool(re.search(_FOR_ALL, f"{before} {after.partition('.')[0][:30]}", re.IGNORECASE))


def ranges(before: str) -> bool:
    return bool(re.search(r"\bfor( all| any| every| each)?\s*$", before, re.IGNORECASE))


def names_case(before: str) -> bool:
    return bool(_CASE.search(before))


def joins_cases(before: str) -> bool:
    return bool(_JOINING.search(before))


def opens_case(before: str) -> bool:
    return bool(_OPENING.search(before))


def turns(before: str) -> bool:
    """Whether the text leaves what it last supposed."""
    return bool(_TURNING.search(before))


def leaves(before: str) -> bool:
    """Whether the text turns to all that its last condition left out."""
    return bool(_LEAVING.search(before))


def may_branch(before: str) -> bool:
    """Whether a relation that follows may head a case."""
    return bool(_BRANCHING.search(before))


def sides(text: str) -> list[tuple[int, int]]:
    """Of each pair of opposite cases that it names, which pair and which of the two."""
    return [(n, k) for n, pair in enumerate(_OPPOSITES) for k, side in enumerate(pair) if side.search(text)]


def opens_absurdity(before: str) -> bool:
    return bool(_ABSURD.search(before))


def refutes(before: str) -> bool:
    return bool(_REFUTING.search(_ABSURD.sub("", before)))


def selects(before: str) -> bool:
    """As in "let t be a round at which"."""
    return bool(_SELECTING.search(before))


def names_step(before: str) -> bool:
    """As in "suppose that the claim holds for"."""
    return bool(_HOLDING.search(before))


def is_by_chance(sentence: str, after: str) -> bool:
    """Whether it is said to hold on an event only."""
    return bool(_BY_CHANCE.search(f"{sentence} {after.partition('.')[0][:40]}"))


def assumes(before: str) -> bool:
    return bool(_ASSUMING.search(before))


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
