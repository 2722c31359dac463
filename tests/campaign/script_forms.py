"""The forms that random scripts are made of, by sort, with `;` between them."""

# {sort} is filled one level down, and <sort> with a leaf. {loops} and the like bind names for the whole form,
# and @ is the last of them. # is the name at which a pole lies. « and » stand for braces.
FORMS = {
    "number": {
        "arithmetic": """
            ({number} + {number}) ; ({number} - {number}) ; ({number} * {number}) ; ({number} / <number>)
            (-{number}) ; {number}**2 ; <number>**<whole> ; (<number> / {number}) ; (-<number>**2)
            ({number} if {formula} else {number}) ; ({number} if <formula> else <number>)
            ({number} + {whole})
        """,
        "functions": """
            abs({number}) ; relu({number}) ; max({number}, {number}) ; sp.Min({number}, <number>, <number>)
            sp.floor({number}) ; sp.ceiling({number}) ; sp.sign({number}) ; sp.sqrt({number})
            sp.log({number}) ; sp.exp(<number>) ; sp.factorial(<whole>) ; sp.binomial(<number>, <whole>)
            sp.Rational(<whole>, 3) ; sp.KroneckerDelta(<whole>, <whole>)
            sp.Piecewise(({number}, {formula}), ({number}, True))
            sp.Piecewise((<number>, <formula>), ({number}, <formula>), (<number>, <formula>))
        """,
        "comprehensions": """
            sum({number} {loops}) ; sum({number} {loops}) ; prod({number} {loops}) ; max({number} {loops})
            min({number} {loops}) ; sum([{number} {axis}]) ; len({set}) ; sum({number} {items})
            max([{number} {items}]) ; prod({number} {items})
        """,
        "containers": """
            {list}[<position>] ; {list}[<index>] ; ({number}, {number})[<position>] ; sum({list})
            len({list}) ; «"u": {number}, "v": {number}»["u"] ; «0: {number}, 1: <number>»[1]
            min(*{list}, <number>) ; list(zip({list}, {list}))[1][0] ; tuple({list})[<position>]
        """,
        "closures": """
            {applied} ; {applied} ; {call} ; {call} ; {call} ; {call} ; {late}
        """,
        "arrays": """
            ({vector} @ {vector}.T)[0, n - 1] ; (({vector} @ <vector>.T) @ <vector>)[<index>] ; M[<flat>]
            {vector}[<index>] ; {vector}[<index>] ; ({vector} @ {vector}) ; ({vector}.T @ {vector})
            len(<vector>) ; dot({vector}, {vector}) ; norm({vector})**2 ; norm(<vector>)
            {matrix}[<index>, <index>] ; {matrix}[0, n - 1] ; (1 if {matrix} == {matrix}.T else 0)
            (1 if <vector> @ <vector>.T == <vector> @ <vector>.T else 0) ; {matrix}[<index>][<index>]
            {table}[<index>][<index>] ; {square}[<bit>, <bit>] ; {square}[<flat>]
            (<vector>.T @ {matrix} @ <vector>)
        """,
        "rewrites": """
            sp.<rewrite>({curve}) ; ({curve} + <real>).<method>() ; sp.expand({number})
            sp.cancel({number} / <real>)
        """,
        "guards": """
            ({pole} if # != 0 else <number>) ; sp.Piecewise((<number>, sp.Eq(#, 0)), ({pole}, True))
            (1 if 0 < # < {pole} else 0) ; (1 if # == 0 or {pole} > 1 else <number>)
            (1 if implies(# > 0, {pole} > 1) else 0) ; sum({pole} for # in range(1, n + 1))
            sum({pole} for # in range(-1, n) if # != 0) ; sp.Sum({pole}, (#, 1, n))
            E({pole} for # in bernoulli(<chance>) if # > 0) ; E({pole} for # in bernoulli(1))
            {pole}.subs(#, p)
            Pr(z == 1 for # in bernoulli(<chance>) if # > 0 for z in bernoulli({pole} / 3))
            [({pole} if # > 0 else <number>) for # in range(n)][<index>]
            max({pole} for # in range(n + 1) if # > 0 if {pole} > 0)
        """,
        "subs": """
            ({number} + <real>).subs(<real>, {number}) ; ({number} * <integer>).subs(<integer>, {whole})
            ({curve} - <real>).subs([(<real>, <number>), (<real>, {number})])
            ({number} + <real>).subs(«<real>: <number>»)
            (<real> * {curve}).subs([(<real>, <real> + 1), (<real>, <constant>), (<real>, <real>)])
            ({curve} + <real>).subs(«x: <constant>, y: <number>»)
            ({number} + <integer>).subs(<integer>, <number>)
        """,
        "sums": """
            sp.Sum({number}, (<integer>, <limits>)) ; sp.Sum({number} * <integer>, (<integer>, <limits>))
            sp.Product({number}, (<integer>, <limits>))
            sp.Sum({number}, (<integer>, <limits>), (<integer>, <limits>))
            sp.summation({term}, (<integer>, <limits>)) ; sp.Sum({term}, (<integer>, <limits>)).doit()
            sp.product(<integer> + 1, (<integer>, <limits>)) ; sp.Sum(<vector>[k] * {number}, (k, 0, n - 1))
        """,
        "calculus": """
            sp.Integral([j for j in range(n)][k], (k, 0, n)) ; sp.diff(x + sp.sqrt(-y**2), x, y)
            sp.diff({curve}, <orders>) ; sp.diff({curve}, <orders>) ; ({curve} * <real>).diff(<orders>)
            sp.diff({number}, <real>) ; sp.diff(<wave>, (<real>, <whole>))
            sp.diff({number} * a[0], a[<index>]) ; sp.integrate({polynomial}, (<real>, <number>, <number>))
            sp.integrate({polynomial}, x).diff(x) ; sp.Integral({polynomial}, (<real>, <constant>, <number>))
            sp.limit({curve}, <real>, <constant><side>)
            sp.series(<wave> * {polynomial}, <real>, <constant>, <order>).removeO()
        """,
        "suggestions": """
            sp.gcd(<whole>, 6) ; sp.lcm(<order>, 4) ; sp.degree({polynomial} + x**<order>, x)
            sp.LC({polynomial}, x) ; sp.expand({polynomial}).coeff(x, <bit>)
            sp.solve(2 * x - <constant> * y - 1, x)[0] ; sp.numer(<real> / <order>)
            sp.denom(<constant> / <real>)
        """,
        "laws": """
            E({number} {draws}) ; E({number} {draws}) ; Pr({formula} {draws})
        """,
    },
    "formula": """
        ({number} <relation> {number}) ; ({number} <relation> <number>) ; ({formula} and {formula})
        ({formula} or {formula}) ; (not {formula}) ; implies({formula}, {formula}) ; iff({formula}, <formula>)
        (<number> <relation> {number} <relation> {number}) ; ({formula} if <formula> else {formula})
        all({formula} {loops}) ; any({formula} {loops}) ; all({formula} {items}) ; any([{formula} {items}])
        ({whole} in {set}) ; (<number> not in {set}) ; (<number> in {list}) ; ({set} <inclusion> {set})
        ({vector} <equality> {vector}) ; ({matrix} <equality> {matrix}) ; ({vector} == 0)
        (M[<bit>] == M[<bit>]) ; ({square} == {square}) ; sp.And({formula}, sp.Ne(<number>, {number}))
        sp.Or(sp.Lt(<number>, <number>), sp.Not({formula})) ; any({formula} {subsets})
        all({formula} {subsets})
    """,
    "whole": "<whole> ; <whole> ; ({whole} + <whole>) ; ({whole} - 1) ; (<whole> * <whole>) ; len({set})",
    "list": """
        [{number}, {number}] ; [<number>, {number}] ; [{number} {items}] ; [*{list}]
        list(({number}, <number>))
    """,
    "set": """
        <set> ; «@ {filtered}» ; «@ {filtered}» ; ({set} - «<whole>») ; ({set} & {set}) ; ({set} - {set})
        («@ {filtered}» | range(n))
    """,
    "vector": """
        <vector> ; [{number} {axis}] ; [{number} {axis}] ; (<vector> + {vector}) ; ({vector} - <vector>)
        ({number} * {vector}) ; ({vector} / <number>) ; (-{vector}) ; ({matrix} @ {vector})
        ({vector} @ {matrix}) ; ({vector}.T @ {matrix}).T ; {matrix}[<index>]
        ({vector} if {formula} else {vector}) ; sum({vector} {turns})
    """,
    "matrix": """
        A ; {matrix}.T ; ({vector} @ {vector}.T) ; outer({vector}, {vector}) ; ({matrix} @ {matrix})
        ({matrix} - A) ; (<number> * {matrix}) ; (A + {table})
    """,
    "square": "M ; {square}.T ; ({square} * M) ; (M @ {square}) ; ({square} + M.T) ; (<number> * {square})",
    "polynomial": """
        ({polynomial} + {polynomial}) ; ({polynomial} * <polynomial>) ; (<polynomial> - <constant>)**2
        sum(<polynomial> * x for j in range(<order>))
    """,
    "curve": """
        {polynomial} ; ({curve} * <wave>) ; ({curve} + <number>) ; ({polynomial} / (<real> + <constant>))
        (<real> * {curve} / <real>) ; sp.log(<polynomial>) ; sp.sqrt(<real>**2)
        (<real> + sp.sqrt(-<real>**2)) ; abs(<polynomial>) ; (<number> * <real>**3)
    """,
    "pole": """
        (1 / #) ; sp.cancel(# / #**2) ; sp.expand((1 / # + 1)**2) ; sp.together(1 / # + <number>)
        sp.diff(p / #, p) ; sp.simplify(<constant> / #)
    """,
    "term": "<integer> ; <integer>**2 ; (<number> * <integer> + 1) ; 2**<integer> ; (1 / (k * (k + 1)))",
}
WORDS = {
    "constant": "0 ; 1 ; 2 ; 3 ; (-1) ; (1 / 2) ; 0.1 ; (2 / 3)",
    "relation": "< ; <= ; == ; != ; >= ; >",
    "equality": "== ; !=",
    "inclusion": "<= ; >= ; == ; !=",
    "position": "0 ; 1 ; -1 ; -2",
    "bit": "0 ; 1",
    "flat": "0 ; 1 ; 2 ; 3",
    "order": "1 ; 2 ; 3",
    "rewrite": "expand ; simplify ; factor ; cancel ; together ; powsimp ; trigsimp",
    "method": "expand ; simplify ; factor ; cancel ; together ; doit",
    "side": ' ; , "-" ; , dir="+"',
    "limits": "0, n - 1 ; 1, n ; 0, 2 ; 1, <whole> ; <whole>, 2 ; <whole>, <whole>",
    "orders": """
        <real> ; <real> ; <real>, 2 ; <real>, <real> ; (<real>, 2) ; <real>, 2, <real>
        (<real>, 1), (<real>, <bit>) ; <real>, 0 ; <real>, <real>, 2
    """,
    "wave": "sp.exp(<real>) ; sp.exp(2 * <real>) ; sp.sin(<real>) ; <real>**3 ; (<real> * sp.exp(<real>))",
    "formula": "(<number> <relation> <number>) ; (<whole> <relation> <whole>) ; (<number> != 0)",
    "polynomial": "<real> ; <real> ; <real>**2 ; (<real> + <constant>) ; (2 * <real>)",
    "curve": "<polynomial> ; <polynomial> ; <wave> ; (1 / <real>)",
    "term": FORMS["term"],
    "pole": FORMS["pole"],
    "matrix": "A ; A.T",
    "square": "M",
    "chance": "(1 / 2) ; (1 / 3) ; 0 ; 1 ; (p / (1 + p)) ; p ; <number> ; (1 / (1 + <number>))",
}

# Each is true, or nearly, wherever the term # is defined.
VARIANTS = """
    # == # ; # - 1 < # <= # ; #**2 >= 0 ; sp.expand(2 * #) == # + # ; (lambda t: t)(#) == #
    [#, <number>][0] == # ; sum(# for m in range(n)) == n * # ; E(# for z in bernoulli(1 / 2)) == #
    implies({formula}, # == #) ; (# + x).subs(x, x) == # + x ; <number> < 0 < # or # <= abs(#)
    # == # + <bit>
"""
