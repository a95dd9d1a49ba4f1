"""The sentences that explain a sweep's results. A function that has several gives a list of lines."""

from collections import Counter, defaultdict

from hiddenclique.solver.methods.table import METHODS
from hiddenclique.sweeps.curves import GOOD_F1, Curve
from hiddenclique.sweeps.rows import BLOCK, OPTIONAL, Row
from hiddenclique.sweeps.tables import detections_of

ABOUT_INTERVALS = "The intervals below show how sure each rate is."
ONLY_NULLS = "there are only null trials so far; run the sweep again to resume it"

_ABOUT_DETECTION = (
    "Power is the share of planted trials whose statistic is above a threshold. Time-outs and errors are never alarms.",
    "The threshold is set for at most 1% false alarms on the calibration nulls, which hide nothing.",
    "False alarms are then counted on other nulls. The 95% intervals take the threshold as fixed.",
    "The wide interval also includes the threshold's own uncertainty.",
)
#: Only so many of the commonest errors are named, because each trial's message may differ.
_ERRORS_NAMED = 5


def headline(curves: list[Curve]) -> str:
    """Which method did best in one setting, and on how many trials that rests."""
    measured = {curve.name: curve.measured for curve in curves if curve.measured}
    if not measured:
        return "No method has a rate yet."
    successes = {name: sum(point.successes for point in points) for name, points in measured.items()}
    trials = {name: sum(point.trials for point in points) for name, points in measured.items()}
    best = max(measured, key=lambda name: successes[name] / trials[name])
    verb = "detected" if curves[0].task == "detect" else "recovered"
    sentence = f"{best} {verb} what was hidden in {successes[best]} of {trials[best]} trials"
    if len(measured) > 1:
        sentence += ", and no method did better"
    return sentence + "."


def missing_thresholds(curves: list[Curve]) -> list[str]:
    """Where the tests of one setting have no threshold, and why."""
    values_with = defaultdict(list)
    for curve in curves:
        for value, detection in detections_of(curve).items():
            if detection.problem:
                values_with[curve.name, detection.problem].append(value)
    return [
        f"{name} has no threshold, and so no power, at {curves[0].along} = {', '.join(values)}: {problem}."
        for (name, problem), values in values_with.items()
    ]


def scoring_rules(curves: list[Curve], time_limit: float | None) -> list[str]:
    """The rules by which these curves' trials were scored."""
    # Neither a number nor a block can be cleaned, so cleaning bears only on the comparison of these.
    recovering_sets = [curve for curve in curves if curve.task == "recover" and curve.model != BLOCK]
    lines = []
    if recovering_sets:
        lines.append(_rule_of_success("exactly the hidden set", time_limit))
    if any(curve.task == "recover" and curve.model == BLOCK for curve in curves):
        lines.append(_rule_of_success(f"rows and columns with F1 ≥ {GOOD_F1}", time_limit))
    if any(curve.task == "detect" for curve in curves):
        lines += _ABOUT_DETECTION
    if _has_point_marked(curves, "yes"):
        lines.append(
            "Where 'cleaned' says so, the library's cleaning step was added after the method, and timed with it."
        )
    if _has_point_marked(recovering_sets, "yes") and _has_point_marked(recovering_sets, "no"):
        lines.append("It was not added to every method. To compare like with like, give each [clean=true].")
    return lines


def _rule_of_success(answer: str, time_limit: float | None) -> str:
    within = f" within {time_limit:g} s" if time_limit else ""
    return f"A trial succeeds if the method returns {answer}{within}. Time-outs and errors are failures."


def _has_point_marked(curves: list[Curve], cleaned: str) -> bool:
    """Whether any point's `cleaned` is this "yes" or "no". The mark "some" is both."""
    return any(point.cleaned in (cleaned, "some") for curve in curves for point in curve.points)


def versions_used(rows: list[Row]) -> list[str]:
    """The version of the library that made the rows, or else how many of each method's rows each version made."""
    by_method: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        version = str(row.get("version", OPTIONAL["version"]))
        by_method[row["method"]][version] += 1
    versions = sorted({version for counts in by_method.values() for version in counts})
    if len(versions) == 1:
        return [f"All rows were made by hiddenclique {versions[0]}."]
    lines = [f"Warning: these rows mix versions {' and '.join(versions)} of hiddenclique, whose methods may differ."]
    for method, counts in by_method.items():
        shares = ", ".join(f"{count:,} by {version}" for version, count in counts.items())
        lines.append(f"  {method}: {shares}")
    return lines


def commonest_errors(rows: list[Row]) -> list[str]:
    """The errors that ended the most trials."""
    counts = Counter((row["method"], row["error"]) for row in rows if row["error"])
    commonest = counts.most_common(_ERRORS_NAMED)
    return [f"{method} failed in {count} trials: {error}" for (method, error), count in commonest]


def warning_for_null_graphs(methods: list[str]) -> str | None:
    """A warning about the first of these methods that does not end by itself where nothing is hidden, if any."""
    for method in methods:
        name = method.partition("[")[0]
        if name in METHODS and METHODS[name].maximal:
            return (
                f"{method} searches each null graph until it has a proof or the time runs out. "
                "If it times out on 1% of them, it gets no threshold"
            )
    return None
