"""Random would-be terms, and what is well formed, with no code of proofkit's."""

from fractions import Fraction
from typing import NamedTuple


class Tree(NamedTuple):
    op: str
    args: tuple = ()
    data: object = None


class Variable(NamedTuple):
    name: object
    integer: object = False
    shape: tuple = ()
    serial: object = 0


def variable(*data):
    return Tree("var", (), Variable(*data))


X, Y, M, N, K = (variable(name, name in "mnk") for name in "xymnk")
INDEX = variable("i", True, (), 1)
ARRAYS = [
    variable("a", False, (M,)),
    variable("b", True, (N,)),
    variable("w", False, (M, N)),
    variable("c", False, (INDEX,), 1),
]
VARIABLES = [X, Y, M, N, K, INDEX, *ARRAYS]

# Arguments: n a number, f a formula, l a law, a an array, e a number or an array, s a number or a formula
# like the result, ? anything; * repeats the last, or leaves it out. A binder's variable is I if whole, R if
# real, O if an outcome, V if of any sort, and is bound after the dot.
_SIGNATURES = {
    "> n": "num pi var",
    "n > n": "neg inv abs relu sign floor ceil sqrt exp log sin cos tan asin acos atan sinh cosh tanh erf"
    " gamma factorial",
    "nn > n": "add sub mul div max min pow beta binomial",
    "n* > n": "poly",
    "an* > n": "read",
    "f > n": "indicator",
    "nn > f": "lt le eq ne ge gt",
    "> f": "true false",
    "f > f": "not",
    "f* > f": "and or",
    "ff > f": "implies",
    "fss > s": "ite",
    "fs > s": "given",
    "sff > s": "derived",
    "s?* > s": "shown",
    "Inn.fn > n": "sum prod maximum minimum",
    "Inn.ff > f": "all any",
    "V.f > f": "forall exists",
    "In.e > a": "array",
    "Rnn.n > n": "integral integrable",
    "Ol.f > n": "prob",
    "Ol.n > n": "expect has_mean",
    "n > l": "bernoulli exponential sphere",
    "nn > l": "uniform gaussian",
    "nl > l": "iid ordered",
    "> t": "label",
}
SIGNATURES = {op: (key[:-3].strip(), key[-1]) for key, ops in _SIGNATURES.items() for op in ops.split()}
TYPES = {"n": "number", "f": "formula", "l": "law", "a": "array", "t": "label"}


def parts(tree):
    yield tree
    for part in (*tree.args, *(tree.data.shape if isinstance(tree.data, Variable) else ())):
        yield from parts(part)


def free(tree):
    if tree.op == "var":
        return {tree}
    found = set().union(*map(free, tree.args))
    if "." not in SIGNATURES[tree.op][0]:
        return found
    return (found - {tree.args[0]}).union(*map(free, tree.args[0].data.shape))


def _axes(law):
    return int(law.op == "sphere") if law.op not in ("iid", "ordered") else 1 + _axes(law.args[1])


def _has_its_data(tree):
    data = tree.data
    if tree.op == "var":
        return (
            isinstance(data, Variable)
            and (type(data.name), type(data.integer), type(data.serial)) == (str, bool, int)
            and all(type_of(size) == "n" and not any(v.data.shape for v in free(size)) for size in data.shape)
        )
    if tree.op == "poly":
        return type(data) is tuple and all(
            all(type(n) is int for n in (top, bottom, *sum(powers, ())))
            and bottom > 0
            and all(at in range(len(tree.args)) and power > 0 for at, power in powers)
            for top, bottom, powers in data
        )
    return type(data) is {"num": Fraction, "shown": str, "derived": str}.get(tree.op, type(None))


def _binds_properly(tree, takes):
    bound, *rest = tree.args
    if bound.op != "var":
        return False
    sort = bound.data.integer, len(bound.data.shape)
    return (
        sort == {"I": (True, 0), "R": (False, 0), "O": (False, _axes(rest[0])), "V": sort}[takes[0]]
        and not any(bound in free(limit) for limit in tree.args[1 : takes.index(".")])
        and not any(bound in free(size) for arg in rest for v in free(arg) for size in v.data.shape)
    )


def type_of(tree):
    """Its letter, or None if it is ill formed. What has a label in place of an argument is a label, t."""
    found = [*map(type_of, tree.args)]
    if tree.op not in SIGNATURES or None in found or not _has_its_data(tree):
        return None
    takes, gives = SIGNATURES[tree.op]
    wanted = takes.replace(".", "")
    wanted = wanted[:-2] + wanted[-2] * (len(found) + 2 - len(wanted)) if "*" in wanted else wanted
    if len(wanted) != len(found) or ("." in takes and not _binds_properly(tree, takes)):
        return None
    pairs = [(letter, type_) for letter, type_ in zip(wanted, found, strict=True) if letter not in "?IROV"]
    alike = {type_ for letter, type_ in pairs if letter == "s"} - {"t"}
    if len(alike) > 1 or any(
        type_ not in {"s": "nf", "e": "na"}.get(letter, letter) + "t" for letter, type_ in pairs
    ):
        return None
    if tree.op == "read" and (tree.args[0].op != "var" or len(tree.args[0].data.shape) != len(found) - 1):
        return None
    if tree.op == "ordered" and _axes(tree.args[1]):
        return None
    if any(type_ == "t" for _, type_ in pairs):
        return "t"
    return "a" if tree.op == "var" and tree.data.shape else alike.pop() if gives == "s" else gives


_COMMON = "num var read add sub mul div lt le eq bernoulli iid sum".split()
_NUMBERS = [Fraction(text) for text in "0 1 1 2 2 3 -1 1/2 -3/2".split()]
_ODD_DATA = [None, "text", 1, Fraction(1), (), Variable("x"), ((1, 1, ((0, 1),)),)]
_ODD_ROWS = [(1, 0, ()), (1, -2, ()), (0.5, 1, ()), (1, 1, ((9, 1),)), (1, 1, ((-1, 1),)), (1, 1, ((0, -1),))]
_ODD_ROWS += [(1, 1, ((0, 0),)), (1, 1, ((0, 0.5),))]


class Grower:
    """Grows a term by the signatures, and spoils each node with the chance `faults`."""

    def __init__(self, rng, faults, ops=tuple(SIGNATURES)):
        self.rng, self.pick, self.faults, self.ops = rng, rng.choice, faults, ops

    def tree(self, type_, depth):
        if type_ in "IROV" or (type_ == "a" and depth <= 1):
            return self.pick(
                {"I": [INDEX, INDEX, K], "R": [X, Y], "O": [X], "a": ARRAYS}.get(type_, VARIABLES)
            )
        if type_ in "e?":
            return self.tree(self.pick({"e": "nna", "?": "nflat"}[type_]), depth)
        leaves = {
            "n": ["num", "var", "var"],
            "f": ["true", "lt", "le", "eq"],
            "l": ["bernoulli"],
            "t": ["label"],
        }
        ops = leaves[type_] if depth <= 0 else [*self.ops, *_COMMON * 2, "label", "array"]
        gives = type_ + "s" * (type_ in "nf")
        return self.node(self.pick([op for op in ops if SIGNATURES[op][1] in gives]), depth, type_)

    def node(self, op, depth, type_="n"):
        takes, data = SIGNATURES[op][0].replace(".", "").replace("s", type_), None
        takes = takes[:-2] + takes[-2] * self.pick([0, 1, 2, 2]) if "*" in takes else takes
        args = [self.tree(letter, depth - 1) for letter in takes]
        if op in ("num", "var"):
            data = self.pick(_NUMBERS) if op == "num" else self.pick(VARIABLES[:6]).data
        elif op == "read":
            args = [array := self.pick(ARRAYS), *(self.tree("n", 0) for _ in array.data.shape)]
        elif op == "poly":
            data = ((1, 2, ()), (-3, 1, tuple((at, self.pick([1, 2])) for at in range(len(args)))))
        elif op in ("shown", "derived"):
            data = "{0}"
        elif takes[:1] == "O" and type_of(args[1]) == "l":
            args[0] = [X, ARRAYS[0], ARRAYS[2]][min(_axes(args[1]), 2)]
        tree = Tree(op, tuple(args), data)
        return self.spoilt(tree) if self.rng.random() < self.faults else tree

    def spoilt(self, tree):
        op, args, data = tree
        at, other = self.rng.randrange(len(args) + 1), self.tree(self.pick("nnfflatV"), 1)
        options = [
            Tree(op, (*args[:at], other, *args[at:]), data),
            Tree(op, (*args[:at], *args[at + 1 :]), data),
            *[Tree(op, (*args[:at], other, *args[at + 1 :]), data)] * 2,
            Tree(self.pick([*SIGNATURES, "sup", "", "Sum"]), args, data),
            Tree(op, args, self.pick(_ODD_DATA)),
        ]
        if "." in SIGNATURES[op][0]:
            options += [Tree(op, (self.pick(VARIABLES), *args[1:]), data)] * 4
        if op == "poly":
            options += [Tree(op, args, (self.pick(_ODD_ROWS),))] * 6
        if op == "var":
            sorts = [
                (5, False),
                ("x", None),
                ("x", False, (), "1"),
                ("v", False, (other,)),
                ("v", True, (other,)),
            ]
            options += [variable(*self.pick(sorts))] * 3
        return self.pick(options)
