"""`hiddenclique theory`."""

import math
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import print_table

if TYPE_CHECKING:
    from hiddenclique.theory.regimes import Regime

_MEANINGS = {
    "lost among natural cliques": "cannot be told from the sets that chance makes, so no method can find it",
    "conjectured hard": "stands out from chance, but is below the threshold of every fast method that is known",
    "easy": "is easy to find: it is above the size at which message passing, the best fast method known, succeeds",
}
_CAVEAT = "The thresholds are limits for large graphs. Below, c is k in units of the spectral threshold."
#: The largest n that is taken. It is far beyond any graph that can be searched.
_LARGEST_N = 10**12
#: The iterations of state evolution that are shown, which fit one line.
_ITERATIONS = 8
#: The opening paragraph is wrapped at this many characters.
_LINE_WIDTH = 100


def theory(
    n: Annotated[int, typer.Option("-n", help="The number of vertices.")],
    k: options.Size = None,
    p: options.Background = 0.5,
    q: options.Inner = 1.0,
) -> None:
    """Show how large a planted set must be for each method to find it."""
    from hiddenclique.core import checks

    n = checks.whole("n", n, 1, most=_LARGEST_N)
    p = checks.number("p", p, 0, 1)
    q = checks.inner_density(q, p)
    if k is None:
        model = f"G({n}, {p:g})"
        verdict = _verdict_without_k(n, p, q)
        rows = _threshold_rows(n, p, q)
    else:
        regime = hc.theory.regime(n, k, p, q)
        model = f"G({n}, {p:g}, {k}, {q:g})"
        verdict = _verdict(n, k, regime)
        rows = _threshold_rows(n, p, q) + _rows_about_k(n, k, p, q, regime)
    print(textwrap.fill(f"{verdict} {_CAVEAT}", _LINE_WIDTH), end="\n\n")
    print_table([model, ""], rows)


def _verdict_without_k(n: int, p: float, q: float) -> str:
    natural = hc.theory.natural_clique_size(n, p)
    needed = hc.theory.message_passing_threshold(n, p, q)
    return (
        f"Among {n:,} vertices, chance alone makes cliques of about {natural}, and the best fast method known needs a "
        f"hidden set of over {needed:.0f}."
    )


def _verdict(n: int, k: int, regime: "Regime") -> str:
    verdict = f"A hidden set of {k:,} among {n:,} vertices {_MEANINGS[regime.name]}."
    if regime.name != "easy" and "auto" in regime.methods:
        verdict += " At this n, auto should still find it."
    return verdict


def _threshold_rows(n: int, p: float, q: float) -> list[list[str]]:
    message_passing = hc.theory.message_passing_threshold(n, p, q)
    spectral = math.sqrt(n / hc.theory.signal(p, q))
    return [
        ["natural clique size", str(hc.theory.natural_clique_size(n, p))],
        ["message passing's threshold", f"k = {message_passing:.1f} (c = {math.e**-0.5:.4f})"],
        ["spectral threshold", f"k = {spectral:.1f} (c = 1)"],
        ["refined DGP's threshold", _dgp_threshold(spectral, refined=True)],
        ["DGP's threshold", _dgp_threshold(spectral, refined=False)],
    ]


def _dgp_threshold(spectral: float, refined: bool) -> str:
    """The threshold of Dekel, Gurel-Gurevich and Peres, with the parameters that reach it."""
    best = hc.theory.optimum(refined=refined)
    parameters = f"α = {best.alpha:.3f}, β = {best.beta:.3f}"
    if best.eta is not None:
        parameters += f", η = {best.eta:.3f}"
    tau = hc.theory.tau(best.alpha, best.beta)
    rho = hc.theory.rho(best.alpha, best.beta, best.c, best.eta)
    return f"k = {best.c * spectral:.1f} (c = {best.c:.4f} at {parameters}; τ = {tau:.4g}, ρ = {rho:.4g})"


def _rows_about_k(n: int, k: int, p: float, q: float, regime: "Regime") -> list[list[str]]:
    best = hc.theory.optimum()
    exponent = hc.theory.failure_exponents(best.alpha, best.beta, regime.c).proved
    evolution = hc.theory.state_evolution(n, k, p, q, _ITERATIONS)
    return [
        ["this k", f"{k} (c = {regime.c:.3f})"],
        ["expected chance cliques of size k", f"10^{hc.theory.log10_expected_cliques(n, k, p):.1f}"],
        ["top eigenvalue of W", f"{hc.theory.spectral_outlier(n, k, p, q):.1f}; the bulk ends at {2 * n**0.5:.1f}"],
        ["its eigenvector's overlap", f"{hc.theory.spectral_overlap(n, k, p, q):.3f}"],
        ["sin θ bound on its distance", f"{hc.theory.sin_theta_bound(n, k, p, q):.3f}"],
        ["state evolution", " ".join(f"{mu:.3g}" for mu in evolution)],
        ["top degrees fail (Lemmas 2.7, B.3)", f"at most {hc.theory.degree_failure_bound(n, k, p, q):.3g}"],
        ["DGP fails (Lemma 2.10)", f"exp(-Θ(n^ε)), ε < {exponent:.3f}" if exponent else "no bound"],
        ["regime", regime.name],
        ["methods that should work", ", ".join(regime.methods) if regime.methods else "none"],
    ]
