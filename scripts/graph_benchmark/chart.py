from pathlib import Path

from matplotlib.figure import Figure

from .comparison import Figures

PANELS = {"calls": "Model calls a turn", "first word, s": "Seconds to the first word", "turn, s": "Seconds a turn"}
COLOURS = {"textbook": "#b8b2a7", "hansang": "#b23a2a"}


def draw(figures: Figures, target: Path) -> None:
    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, (measure, title) in zip(figure.subplots(1, 3, sharey=True), PANELS.items(), strict=True):
        for offset, (side, colour) in zip((-0.2, 0.2), COLOURS.items(), strict=True):
            values = [sides[side][measure] for sides in figures.values()]
            bars = axes.barh([n + offset for n in range(len(values))], values, 0.38, color=colour, label=side)
            axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set(
            title=title,
            xticks=[],
            yticks=range(len(figures)),
            yticklabels=list(figures),
            ylim=(len(figures) - 0.4, -0.6),
        )
        axes.margins(x=0.15)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(target, dpi=110)
