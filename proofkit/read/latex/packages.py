"""The macros of common packages, written in terms of plain LaTeX."""

_ALWAYS = r"""
\def\empty{}\def\@empty{}\def\xspace{}\def\protect{}\def\space{ }\def\@gobble#1{}\def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}\def\texorpdfstring#1#2{#1}\def\mathchoice#1#2#3#4{#1}
\def\csdef#1{\expandafter\def\csname#1\endcsname}\def\@namedef#1{\expandafter\def\csname#1\endcsname}
\def\bm{\boldsymbol}\def\pmb{\boldsymbol}\def\vectorsym{\boldsymbol}\def\matrixsym{\boldsymbol}
\def\mleft{\left}\def\mright{\right}\def\lparen{(}\def\rparen{)}\def\lbrack{[}\def\rbrack{]}
\def\lefteqn#1{#1}\def\shoveleft#1{#1}\def\shoveright#1{#1}\newcommand\MoveEqLeft[1][]{}
\def\splitfrac#1#2{#1#2}\def\splitdfrac#1#2{#1#2}\def\shortintertext{\intertext}\def\cr{\\}
\def\sb{_}\def\sp{^}\def\eqalign#1{\begin{aligned}#1\end{aligned}}
\newcommand\rule[3][]{}\newcommand\stackon[3][]{\overset{#3}{#2}}\def\ensurestackMath#1{#1}
\NewDocumentCommand\only{d<> m}{#2}\let\uncover\only\let\visible\only\let\alert\only\let\structure\only
\NewDocumentCommand\onslide{d<> g}{\IfValueT{#2}{#2}}\def\pause{}
\def\Aboxed#1{#1}\def\index#1{}\newcommand\footnote[2][]{}\newcommand\todo[2][]{}\def\marginpar#1{}
"""

_PHYSICS = r"""
\def\qty{\@ifnextchar({\@qtyp}{\@ifnextchar[{\@qtyb}{\@ifnextchar|{\@qtyv}{\Bqty}}}}
\let\quantity\qty\NewDocumentCommand\@qtyp{r()}{\pqty{#1}}\NewDocumentCommand\@qtyb{r[]}{\bqty{#1}}
\def\@qtyv|#1|{\vqty{#1}}
\def\pqty#1{\left(#1\right)}\def\bqty#1{\left[#1\right]}
\def\Bqty#1{\left\{#1\right\}}\def\vqty#1{\left|#1\right|}
\NewDocumentCommand\abs{s m}{\left\lvert#2\right\rvert}\let\absolutevalue\abs
\NewDocumentCommand\norm{s m}{\left\lVert#2\right\rVert}
\NewDocumentCommand\order{s m}{\mathcal{O}\left(#2\right)}
\NewDocumentCommand\vb{s m}{\mathbf{#2}}\NewDocumentCommand\va{s m}{\vec{#2}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}}\def\vdot{\cdot}\def\grad{\nabla}\def\gradient{\nabla}
\def\tr{\operatorname{tr}}\def\Tr{\operatorname{Tr}}\let\trace\tr\let\Trace\Tr
\def\rank{\operatorname{rank}}\def\erf{\operatorname{erf}}\def\flatfrac#1#2{#1/#2}
\NewDocumentCommand\dd{o g}{\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}}
\def\@derivative#1#2#3#4{\IfValueTF{#4}{\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}%
{\frac{#1\IfValueT{#2}{^{#2}}}{#1#3\IfValueT{#2}{^{#2}}}}}
\NewDocumentCommand\dv{s o m g}{\@derivative{\mathrm{d}}{#2}{#3}{#4}}\let\derivative\dv
\NewDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}%
{\@derivative{\partial}{#2}{#3}{#4}}}
\NewDocumentCommand\ip{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}
\let\innerproduct\ip\let\braket\ip
\NewDocumentCommand\ev{s m}{\left\langle#2\right\rangle}\let\expval\ev
\NewDocumentCommand\qq{s m}{\quad\text{ #2 }\quad}\def\qc{,\quad}
\def\eval#1{\left.#1\right|}\let\evaluated\eval\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}}
\def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
\def\qand{\qq{and}}\def\qfor{\qq{for}}\def\qif{\qq{if}}\def\qall{\qq{all}}\def\qsince{\qq{since}}
"""

_COMMATH = r"""
\newcommand\abs[2][]{\left\lvert#2\right\rvert}\newcommand\norm[2][]{\left\lVert#2\right\rVert}
\newcommand\del[2][]{\left(#2\right)}\newcommand\sbr[2][]{\left[#2\right]}
\newcommand\cbr[2][]{\left\{#2\right\}}\let\set\cbr\def\dif{\mathrm{d}}
"""

# What KaTeX and MathJax know beyond LaTeX.
_WEB = r"""
\def\R{\mathbb{R}}\def\N{\mathbb{N}}\def\Z{\mathbb{Z}}\let\Reals\R\let\reals\R\def\infin{\infty}
\def\lang{\langle}\def\rang{\rangle}\def\argmin{\operatorname{argmin}}\def\argmax{\operatorname{argmax}}
\def\bold{\mathbf}\def\require#1{}\def\_{_}\def\*{*}
"""

PACKAGES = {"": _ALWAYS, "physics": _PHYSICS, "commath": _COMMATH, "markdown": _WEB}
