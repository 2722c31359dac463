"""The axiom schemas for σ-algebras and independence.

In the total reading a generator that is not measurable counts as constant. But then its σ-algebra is neither
`coarser` than any other, nor independent of any.
"""

from __future__ import annotations

from ...errors import require
from ...terms.kinds import KINDS
from ...terms.kinds.row import NUMBER
from ...terms.measurable import throughout
from ...terms.space import SPACE, Frame, generated, is_one
from ...terms.term import (
    AVERAGES,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    Term,
    axes,
    conjunction,
    entry,
    fresh,
    implication,
    is_position,
    node,
    substitute,
    whole,
)
from ..normal import canonical
from .averages import frame_of


def _coarser(first: Term, second: Term) -> Term:
    return is_one(node("coarser", first, second))


def _generators(field: Term, *avoid: Term) -> tuple[Term, list[Term]]:
    """A new outcome, and the value of each generator there."""
    require(field.op == "generated" and field.args, "expected a σ-algebra with generators")
    x = fresh(field.args[0].args[0], field.free.union(*(term.free for term in avoid)))
    frame_of(x, SPACE)
    for function in field.args:
        frame_of(function.args[0], SPACE)
    return x, [substitute(f.args[1], {f.args[0]: x}) for f in field.args]


def _sources(term: Term, frame: Frame) -> Term:
    """That the σ-algebra knows each random term from which this one is made."""
    x, op, args = frame.x, term.op, term.args
    if x not in term.free:
        return TRUE
    if op in AVERAGES and args[1].op == "conditional" and args[1].args[1] is x:
        field = args[1].args[0]
        require(x not in field.free | args[2].free - {args[0]}, "expected the mean of a fixed variable")
        return _coarser(field, frame.under)
    if op == "var" or (op == "apply" and any(arg is x for arg in args)):
        return frame.knows(term)
    binds, conditions = KINDS[op].binds, []
    require(not binds or args[0] not in frame.under.free, "the σ-algebra mentions a bound variable")
    for position, part in enumerate(args):
        inner = _sources(part, frame) if position or not binds else TRUE
        if position in binds and args[0] in inner.free:
            require(args[0].data.integer and not args[0].data.shape, "expected countably many variables")
            inner = throughout(term, frozenset({x}), inner)
        conditions.append(inner)
    return conjunction(conditions)


def composition(first: Term, second: Term) -> Term:
    """A measurable function of what is known is known, and so is a conditional mean."""
    x, values = _generators(first, second)
    frame, values = frame_of(x, second), list(map(canonical, values))
    premise = conjunction([*map(frame.measurable, values), *(_sources(value, frame) for value in values)])
    return node("implies", premise, _coarser(first, second))


def generator(field: Term, position: Term, *indices: Term) -> Term:
    """A σ-algebra knows each entry of its generators. One that is `joined` holds its member at a position."""
    if field.op == "joined":
        test, member = (substitute(part, {field.args[0]: position}) for part in field.args[1:])
        return node(
            "implies", conjunction([whole(position), test, _coarser(member, member)]), _coarser(member, field)
        )
    x, values = _generators(field, *indices)
    require(position.op == "num" and position.data in range(len(values)), "expected a generator's position")
    value, frame = values[int(position.data.p)], Frame(x, field)
    require(len(indices) == len(axes(value)) and entry(value, indices).type == NUMBER, "expected an entry")
    inside = conjunction(is_position(i, ZERO, size) for i, size in zip(indices, axes(value), strict=True))
    require(x not in inside.free, "expected an array of a fixed size")
    return node("implies", conjunction([frame.measurable(value), inside]), frame.knows(entry(value, indices)))


def finer(first: Term, second: Term, third: Term) -> Term:
    return node(
        "implies", node("and", _coarser(first, second), _coarser(second, third)), _coarser(first, third)
    )


def version(x: Term, field: Term, value: Term, other: Term) -> Term:
    """What is almost surely equal to something known is known."""
    frame = frame_of(x, field)
    premise = node("and", frame.almost(node("eq", value, other)), frame.knows(other))
    return node("implies", premise, frame.knows(value))


def independent_parts(first: Term, second: Term, of_first: Term, of_second: Term) -> Term:
    premise = (
        is_one(node("independent", first, second)),
        _coarser(of_first, first),
        _coarser(of_second, second),
    )
    both = (is_one(node("independent", *pair)) for pair in ((of_first, of_second), (of_second, of_first)))
    return node("implies", conjunction(premise), conjunction(both))


def _family(mutual: Term, index: Term) -> tuple[Term, Term]:
    """That the index is in the range of a family, and the member there."""
    require(mutual.op == "mutual" and index.op == "var", "expected a family and an index")
    require(index.data[1:3] == (True, ()) and index not in mutual.free, "expected a new index")
    own, low, high, field = mutual.args
    above = TRUE if low is MINUS_INFINITY else node("le", low, index)
    below = TRUE if high is INFINITY else node("lt", index, high)
    return conjunction([above, below]), substitute(field, {own: index})


def groups(mutual: Term, index: Term, test: Term) -> tuple[Term, Term]:
    """All that the members that pass the test know, and all that the others do."""
    inside, field = _family(mutual, index)
    first, second = (node("joined", index, node("and", inside, t), field) for t in (test, node("not", test)))
    return first, second


def grouping(mutual: Term, index: Term, test: Term) -> Term:
    return node("implies", is_one(mutual), is_one(node("independent", *groups(mutual, index, test))))


def independent_images(mutual: Term, other: Term, index: Term) -> Term:
    """Take some members of an independent family, and something coarser in place of each."""
    (inside, field), (wanted, image) = _family(mutual, index), _family(other, index)
    each = node("forall", index, implication(wanted, conjunction([inside, _coarser(image, field)])))
    return node("implies", node("and", is_one(mutual), each), is_one(other))


def independent_mean(x: Term, field: Term, body: Term) -> Term:
    frame, plain = frame_of(x, field), Frame(x)
    premise = node("and", is_one(node("independent", generated(body, x=x), field)), plain.has_mean(body))
    return node("implies", premise, plain.almost(node("eq", frame.average(body), plain.average(body))))


def independent_product(x: Term, first: Term, second: Term) -> Term:
    frame, product = frame_of(x, SPACE), node("mul", first, second)
    apart = is_one(node("independent", generated(first, x=x), generated(second, x=x)))
    same = node("eq", frame.average(product), node("mul", frame.mean(first), frame.mean(second)))
    premise = conjunction([apart, frame.has_mean(first), frame.has_mean(second)])
    return node("implies", premise, conjunction([frame.has_mean(product), same]))


def mutual_product(x: Term, product: Term) -> Term:
    """For a `prod` of independent factors, or `all` of independent events."""
    frame = frame_of(x, SPACE)
    require(product.op in ("prod", "all") and product.args[3] is TRUE, "expected a product with no filter")
    *limits, _, factor = product.args
    require(not any(x in limit.free for limit in limits), "expected a range that is fixed")
    value, exists = (
        (factor, frame.has_mean(product)) if product.op == "prod" else (node("indicator", factor), TRUE)
    )
    apart = is_one(node("mutual", *limits, generated(value, x=x)))
    same = node("eq", frame.average(product), node("prod", *limits, TRUE, frame.average(factor)))
    premise = node("and", apart, node("all", *limits, TRUE, frame.has_mean(value)))
    return node("implies", premise, conjunction([exists, same]))


SCHEMAS = (
    composition,
    generator,
    finer,
    version,
    independent_parts,
    grouping,
    independent_images,
    independent_mean,
    independent_product,
    mutual_product,
)
