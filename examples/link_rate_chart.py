"""Draws the README's chart: goodput by link rate, with a panel for each client.

python examples/link_rate_chart.py results/paper-quick/link-rates docs/link-rates.svg
"""

import argparse

import matplotlib.pyplot as plt

import quicgap
from quicgap import draw
from quicgap.style import PAGE, use_style


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws goodput by link rate.")
    parser.add_argument("run", help="the folder of a download study that sweeps the link's rate")
    parser.add_argument("chart", help="the file to write: SVG, PDF or PNG")
    arguments = parser.parse_args()

    use_style()
    clients = quicgap.Run(arguments.run).measured.groupby("client", sort=False)
    figure, axes = plt.subplots(1, clients.ngroups, figsize=(PAGE, 2.4), sharey=True, squeeze=False)
    for ax, (client, trials) in zip(axes.flat, clients, strict=True):
        draw.lines(ax, trials, "goodputMbps", "link_mbps")
        ax.set_title(str(client))
        ax.legend(loc="upper left")
        ax.label_outer()
    figure.supxlabel(draw.MEANS, fontsize=6, color="0.25")
    figure.savefig(arguments.chart, metadata={"Title": "Goodput by link rate"})


if __name__ == "__main__":
    main()
