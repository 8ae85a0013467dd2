"""Plots time and throughput against size, on log-log axes. matplotlib is imported only when it is needed."""

import itertools
import math
import textwrap
from pathlib import Path

from sweep.errors import SweepError
from sweep.results import BASELINE, Results
from sweep.text import headline, listing, printable

SUFFIXES = (".png", ".svg", ".pdf")

# These are Okabe and Ito's colours, which colour-blind readers can tell apart. Markers do the same job in print.
_COLORS = ("#d55e00", "#0072b2", "#009e73", "#000000", "#cc79a7", "#56b4e9", "#e69f00")
_MARKERS = "os^DvPX*"


def check_available(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise SweepError(f"cannot plot to {path}: end its name with one of {', '.join(SUFFIXES)}")
    remedy = "--plot needs matplotlib 3.5 or later (apt-get install python3-matplotlib, or pip install matplotlib)"
    try:
        import matplotlib.figure
    except ImportError as error:
        raise SweepError(remedy) from error
    if getattr(matplotlib, "__version_info__", (0, 0))[:2] < (3, 5):
        raise SweepError(remedy)


def _literal(text: str) -> str:
    """Keeps a dollar sign from starting a formula."""
    return printable(text).replace("$", r"\$")


def save(results: Results, path: Path) -> None:
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    # The default style is forced, as a matplotlibrc could send the names through TeX.
    with style.context(["default", {"font.size": 11}]):
        figure = Figure(figsize=(13, 5.5), layout="constrained")
        time_axes, throughput_axes = figure.subplots(1, 2)
        labels = []
        looks = zip(itertools.cycle(_COLORS), itertools.cycle(_MARKERS))
        for (contender, series), (color, marker) in zip(results.by_contender().items(), looks, strict=False):
            is_baseline = contender == BASELINE
            look = {"color": color, "marker": marker, "markersize": 5, "linewidth": 2.5 if is_baseline else 1.2}
            look["zorder"] = 3 if is_baseline else 2
            sizes = [each.size for each in series]
            time_axes.plot(sizes, [each.median_ms or math.nan for each in series], **look)
            throughput_axes.plot(sizes, [results.throughput(each) or math.nan for each in series], **look)
            faults = sorted({each.status for each in series} - {"ok"})
            labels.append(_literal(contender) + (f"\n(gaps: {', '.join(faults)})" if faults else ""))

        has_times = any(each.median_ms for each in results.measurements)
        for axes, quantity in ((time_axes, "median time (ms)"), (throughput_axes, results.throughput_unit)):
            if has_times:  # A logarithmic axis cannot be empty.
                axes.set_xscale("log", base=2)
                axes.set_yscale("log")
                axes.xaxis.set_minor_formatter(NullFormatter())
                axes.yaxis.set_major_formatter("{x:g}")
            axes.set_xlabel(_literal(f"size ({results.setting.items})"))
            axes.set_ylabel(_literal(quantity))
            axes.grid(alpha=0.3)
        if labels:
            throughput_axes.legend(time_axes.get_lines(), labels, loc="upper left", bbox_to_anchor=(1.01, 1))

        setting = results.setting
        footnote = listing({"driver": setting.machine.get("driver", "unknown"), **setting.versions})
        figure.suptitle(textwrap.fill(_literal(headline(setting)), 110))
        figure.supxlabel(textwrap.fill(_literal(footnote), 180), fontsize=8, color="0.35")
        figure.savefig(path, dpi=120)
