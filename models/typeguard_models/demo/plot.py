"""The demo's confidence as a picture."""

from pathlib import Path

from matplotlib.figure import Figure

from typeguard_models.demo.story import Demo


def plot(demo: Demo, path: Path) -> None:
    figure, moments = Figure((8, 3), layout="constrained"), demo.moments
    axes, end_s = figure.subplots(), moments[-1].t + 1
    axes.axvspan(0, demo.left_s, color="#d8eddc", label="Owner types")
    axes.axvspan(demo.takeover_s, end_s, color="#fbe0d9", label="Stranger types")
    axes.plot([moment.t for moment in moments], [moment.confidence for moment in moments], color="#1d3557")
    locks = [moment.t for moment in moments if moment.lock]
    axes.plot(locks, [0] * len(locks), "X", color="#c1121f", markersize=11, label="Lock")
    axes.set(xlabel="Seconds", ylabel="Confidence", xlim=(0, end_s), ylim=(-0.06, 1.06), title="Simulated takeover")
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=120)
