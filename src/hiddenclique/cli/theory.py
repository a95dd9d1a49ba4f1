"""`hiddenclique theory`."""

import math
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from hiddenclique.cli import options
from hiddenclique.cli.output import print_table

if TYPE_CHECKING:
    from hiddenclique.theory.regimes import Regime

_MEANINGS = {
    "lost among natural cliques": "cannot be told from the sets that chance makes, so no method can find it",
    "conjectured hard": "stands out from chance, but is below the threshold of every fast method that is known",
    "easy": "is easy to find: it is above the size at which message passing, the best fast method known, succeeds",
}


def _verdict(n: int, k: int | None, p: float, q: float, regime: "Regime | None") -> str:
    from hiddenclique import theory

    caveat = "The thresholds are limits for large graphs. Below, c is k in units of the spectral threshold."
    if regime:
        hope = " At this n, auto should still find it." * (regime.name != "easy" and "auto" in regime.methods)
        return f"A hidden set of {k:,} among {n:,} vertices {_MEANINGS[regime.name]}.{hope} {caveat}"
    natural, fast = theory.natural_clique_size(n, p), theory.message_passing_threshold(n, p, q)
    return (
        f"Among {n:,} vertices, chance alone makes cliques of about {natural}, and the best fast method known needs a "
        f"hidden set of over {fast:.0f}. {caveat}"
    )


def theory(
    n: Annotated[int, typer.Option("-n", help="The number of vertices.")],
    k: options.Size = None,
    p: options.Background = 0.5,
    q: options.Inner = 1.0,
) -> None:
    """Show how large a planted set must be for each method to find it."""
    from hiddenclique import theory
    from hiddenclique.core import checks

    n, p = checks.whole("n", n, 1, most=10**12), checks.number("p", p, 0, 1)
    q = checks.inner_density(q, p)
    regime = None if k is None else theory.regime(n, k, p, q)
    unit, plain, refined = math.sqrt(n / theory.signal(p, q)), theory.optimum(), theory.optimum(refined=True)
    rows = [
        ["natural clique size", f"{theory.natural_clique_size(n, p)}"],
        [
            "message passing's threshold",
            f"k = {theory.message_passing_threshold(n, p, q):.1f} (c = {math.e**-0.5:.4f})",
        ],
        ["spectral threshold", f"k = {unit:.1f} (c = 1)"],
    ]
    for name, best in ("refined DGP", refined), ("DGP", plain):
        at = f"α = {best.alpha:.3f}, β = {best.beta:.3f}" + ("" if best.eta is None else f", η = {best.eta:.3f}")
        tau, rho = theory.tau(best.alpha, best.beta), theory.rho(best.alpha, best.beta, best.c, best.eta)
        shares = f"τ = {tau:.4g}, ρ = {rho:.4g}"
        rows.append([f"{name}'s threshold", f"k = {best.c * unit:.1f} (c = {best.c:.4f} at {at}; {shares})"])
    if regime and k:
        exponents = theory.failure_exponents(plain.alpha, plain.beta, regime.c)
        rows += [
            ["this k", f"{k} (c = {regime.c:.3f})"],
            ["expected chance cliques of size k", f"10^{theory.log10_expected_cliques(n, k, p):.1f}"],
            ["top eigenvalue of W", f"{theory.spectral_outlier(n, k, p, q):.1f}; the bulk ends at {2 * n**0.5:.1f}"],
            ["its eigenvector's overlap", f"{theory.spectral_overlap(n, k, p, q):.3f}"],
            ["sin θ bound on its distance", f"{theory.sin_theta_bound(n, k, p, q):.3f}"],
            ["state evolution", " ".join(f"{mu:.3g}" for mu in theory.state_evolution(n, k, p, q, 8))],
            ["top degrees fail (Lemmas 2.7, B.3)", f"at most {theory.degree_failure_bound(n, k, p, q):.3g}"],
            ["DGP fails (Lemma 2.10)", f"exp(-Θ(n^ε)), ε < {exponents.proved:.3f}" if exponents.proved else "no bound"],
            ["regime", regime.name],
            ["methods that should work", ", ".join(regime.methods) or "none"],
        ]
    print(textwrap.fill(_verdict(n, k, p, q, regime), 100), end="\n\n")
    print_table([f"G({n}, {p:g}" + (")" if k is None else f", {k}, {q:g})"), ""], rows)
