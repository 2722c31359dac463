"""True goals that use every word of the wider language, and near misses made from them."""

import re
from typing import NamedTuple

from wide_models import SORTS

# Hypotheses, with `;` between them, then `=>` and the claim.
_TRUTHS = """
convex(f) ; 0 <= p <= 1 => f(p*u + (1 - p)*v) <= p*f(u) + (1 - p)*f(v)
convex(f) ; differentiable(f) => f(v) >= f(u) + dot(grad(f, u), v - u)
smooth(f, L) => f(v) <= f(u) + dot(grad(f, u), v - u) + L*norm(v - u)**2/2
smooth(f, L) ; eta > 0 ; eta*L <= 1 => f(u - eta*grad(f, u)) <= f(u) - eta*norm(grad(f, u))**2/2
convex(f) ; smooth(f, L) ; L > 0 => L*dot(grad(f, u) - grad(f, v), u - v) >= norm(grad(f, u) - grad(f, v))**2
strongly_convex(f, mu) ; differentiable(f) => dot(grad(f, u) - grad(f, v), u - v) >= mu*norm(u - v)**2
strongly_convex(f, mu) ; mu >= 0 ; z in argmin(f(y) for y in arrays(d)) => f(u) - f(z) >= mu*norm(u - z)**2/2
strongly_convex(f, mu) ; smooth(f, L) ; d >= 1 => mu <= L
differentiable(f) ; z in argmax(f(y) for y in arrays(d)) => grad(f, z) == zeros(d)
lipschitz(f, L) => f(u) - f(v) <= L*norm(u - v)
lipschitz(f, L) ; differentiable(f) ; L >= 0 => norm(grad(f, u)) <= L
lipschitz(g, L) => continuous(g) and borel(g)
convex(f) ; n >= 1 => f(sum(U[t] for t in range(n))/n) <= sum(f(U[t]) for t in range(n))/n
smooth(f, L) ; 0 < eta ; eta*L <= 1 ; \
    all(U[t + 1] == U[t] - eta*grad(f, U[t]) for t in range(n)) => f(U[n]) <= f(U[0])
all(g(y) >= c for y in reals) => c <= inf(g(y) for y in reals) <= g(x)
all(g(y) <= 1 for y in reals) => sup(g(y) for y in reals if y >= 0) >= g(1)
convex(g) ; differentiable(g) ; a <= b => grad(g, a) <= grad(g, b)
=> dot(u, v) <= norm(u, 1)*norm(v, oo)
=> norm(relu(u)) <= norm(u) <= norm(u, 1)
0 <= i < d => dot(unit(d, i), hadamard(u, ones(d))) == u[i]
0 <= p ; all(r(k + 1) <= p*r(k) for k in range(0, oo)) => r(n) <= p**n*r(0)
-1 < p < 1 => sum(p**k for k in range(0, oo)) == 1/(1 - p)
0 <= p < 1 ; all(abs(r(k)) <= c for k in range(0, oo)) => sum(p**k*r(k) for k in range(1, oo)) <= c*p/(1 - p)
sum(r(k) for k in range(0, oo)) == c => sum(r(k + 1) for k in range(0, oo)) == c - r(0)
=> sum(x**k/factorial(k) for k in range(0, oo)) == exp(x)
=> sum(1/k**4 for k in range(1, oo)) <= 2
a > 0 => integral(exp(-a*y), y, 0, oo) == 1/a
a > 1 => integral(1/y**(a + 2), y, 1, oo) == 1/(a + 1)
s > 0 => integral(exp(-y**2/s**2), y, -oo, oo) == s*sqrt(pi)
0 <= a <= 2 => integral(abs(y - a), y, 0, 2) == a**2 - 2*a + 2
a <= b ; continuous(g) ; all(g(y) <= c for y in reals) => integral(g(y), y, a, b) <= c*(b - a)
smooth(g, L) ; a <= b => integral(diff(g(y), y), y, a, b) == g(b) - g(a)
=> limit(sin(a*y)/y, y, 0) == a
=> limit(abs(y)/y, y, 0, "+") == 1
a > 0 => limit((b*y + 1)/(a*y + 2), y, oo) == b/a
continuous(g) => limit(g(y), y, a) == g(a)
x != a => diff(abs(x - a), x)*(x - a) == abs(x - a)
differentiable(g) => diff(x*g(x), x) == g(x) + x*grad(g, x)
=> trace(A @ B.T) == trace(A.T @ B) <= frobenius(A)*frobenius(B)
det(A) != 0 ; det(B) != 0 => inv(A @ B) == inv(B) @ inv(A)
=> det(A @ B) == det(A)*det(B.T)
pd(A) => det(A + outer(u, u)) == det(A)*(1 + dot(u, inv(A) @ u))
c > 0 => inv(M.T @ M + c*eye(d)) @ M.T == M.T @ inv(M @ M.T + c*eye(n))
psd(A) ; psd(B - A) => dot(u, B @ u) >= dot(u, A @ u) >= 0
pd(A) ; psd(B - A) => psd(inv(A) - inv(B))
psd(A) => psd(M @ A @ M.T) and trace(A) >= 0
all(u[t] > 0 for t in range(d)) => pd(diag(u))
d >= 1 ; A == A.T => lambda_min(A)*norm(u)**2 <= dot(u, A @ u) <= lambda_max(A)*norm(u)**2
=> norm(A @ B @ u) <= opnorm(A)*opnorm(B)*norm(u)
=> Var(a*X + b) == a**2*(E(X**2) - E(X)**2)
=> Cov(X, Y)**2 <= Var(X)*Var(Y)
independent(X, Y) => Var(X - Y) == Var(X) + Var(Y)
independent(Z) => Var(sum(w[t]*Z[t] for t in range(n))) == sum(w[t]**2*Var(Z[t]) for t in range(n))
identically_distributed(Z) ; n >= 1 => E(sum(Z[t] for t in range(n))) == n*E(Z[0])
same_law(X, Y) ; X >= a => Y >= a
all(Pr(Z[t] > a) <= p for t in range(n)) => Pr(any(Z[t] > a for t in range(n))) <= n*p
same_law(X, Y) => Pr(X > a) == Pr(Y > a)
same_law(V, W) ; 0 <= i < d => E(V[i]**2) == E(W[i]**2)
independent(V, W) => E(dot(V, W)) == dot(E(V), E(W))
independent(R) ; 0 <= i < d ; n >= 2 => Cov(R[0][i], R[1][i]) == 0
=> psd(E(outer(V, V)))
=> E(dot(V, A @ V)) == trace(A @ E(outer(V, V)))
independent(X, F) => E(X, given=F) == E(X)
independent(F, G) ; measurable(X, F) ; measurable(Y, G) => Cov(X, Y) == 0
=> E(abs(S))**2 <= E(S**2)
Pr(Q > a) <= p => Pr(Q <= a) >= 1 - p
X >= 0 ; a > 0 => Pr(X >= a) <= E(X)/a
a > 0 => Pr(abs(X - E(X)) >= a) <= Var(X)/a**2
=> Pr(X + Y > a + b) <= Pr(X > a) + Pr(Y > b)
s >= 0 ; integrable(exp(s*X)) => Pr(X >= a) <= exp(-s*a)*E(exp(s*X))
E(X**2) == 0 => X == 0
convex(g) ; integrable(g(X)) => g(E(X)) <= E(g(X))
=> norm(E(V))**2 <= E(norm(V)**2)
smooth(f, L) ; E(V) == zeros(d) => E(f(u + V)) <= f(u) + L*E(norm(V)**2)/2
F <= G => E(E(X, given=G), given=F) == E(X, given=F)
measurable(X, F) => E(X*Y, given=F) == X*E(Y, given=F)
independent(X, Y) => E(X, given=generated(Y)) == E(X)
=> E(Var(X, given=F)) <= Var(X)
=> E(Pr(X > a, given=F)) == Pr(X > a)
all(H[t] <= H[t + 1] for t in range(n)) ; \
    all(measurable(Z[t], H[t + 1]) for t in range(n)) ; \
    all(E(Z[t], given=H[t]) == 0 for t in range(n)) \
    => E(sum(Z[t] for t in range(n))**2) == sum(E(Z[t]**2) for t in range(n))
distributed(X, rademacher()) => E(exp(s*X)) == cosh(s)
distributed(X, bernoulli(p)) => Var(X) == p*(1 - p)
distributed(X, uniform(range(2))) => E(X) == 1/2
distributed(X, gaussian(a, 1)) ; distributed(Y, poisson(2)) => E(X + Y) == a + 2
"""
_LIKE = [
    ["<=", "<", ">=", "=="],
    [">=", ">", "!="],
    ["+", "-"],
    ["*", "/"],
    ["0", "1", "2", "4"],
    ["u", "v", "z"],
    ["a", "b", "c", "p"],
    ["L", "mu", "eta"],
    ["A", "B", "A.T"],
    ["X", "Y"],
    ["V", "W"],
    ["F", "G"],
    ["convex", "differentiable", "continuous", "borel"],
    ["smooth", "lipschitz", "strongly_convex"],
    ["psd", "pd"],
    ["sup", "inf"],
    ["argmin", "argmax"],
    ["opnorm", "frobenius", "trace", "det", "lambda_max", "lambda_min"],
    ["independent", "same_law"],
    ["E", "Var"],
    ['"+"', '"-"', '"+-"'],
]


class Goal(NamedTuple):
    hypotheses: tuple
    claim: str

    @property
    def text(self):
        return f"{' ; '.join(self.hypotheses)} => {self.claim}"

    @staticmethod
    def of(text):
        hypotheses, claim = text.split("=>")
        return Goal(tuple(filter(None, map(str.strip, hypotheses.split(";")))), claim.strip())

    @property
    def record(self):
        """As a line of a goal file."""
        names = set(re.findall(r"\w+", self.text)) & SORTS.keys()
        names |= {size for name in names for size in re.findall(r"\b[dn]\b", SORTS[name])}
        sizes = [f"{size} >= 0" for size in "dn" if size in names]
        return {
            "vars": {n: SORTS[n] for n in sorted(names)},
            "assume": [*sizes, *self.hypotheses],
            "claim": self.claim,
        }

    def altered(self, rng):
        """Without a hypothesis, or with one token like another."""
        if self.hypotheses and rng.random() < 0.35:
            dropped = rng.choice(self.hypotheses)
            return self._replace(hypotheses=tuple(h for h in self.hypotheses if h != dropped))
        tokens = re.findall(r'=>|"[-+]+"|[<>=!]=|\*\*|\w+|.', self.text)
        position, group = rng.choice(
            [(n, group) for n, t in enumerate(tokens) for group in _LIKE if t in group]
        )
        tokens[position] = rng.choice([other for other in group if other != tokens[position]])
        return Goal.of("".join(tokens))


TRUTHS = [Goal.of(line) for line in _TRUTHS.strip().splitlines()]
