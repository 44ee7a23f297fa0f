import { parse } from "node:path";
import { InputError } from "../../harness/errors.js";
import { figure } from "../../harness/report/figures.js";
import { quoted } from "../../harness/study/quoted.js";
import { type PlottedTrace, plotTraces } from "../../harness/traces/plot.js";
import { writeOutFile } from "../out-file.js";
import { printResult } from "../output.js";
import { shownPath, userPath } from "../paths.js";
import type { PlotFlags } from "../trace-program.js";
import { sourceNamed, tracesOf } from "../trace-source.js";
import { readingOf, summaryOf, titleOf } from "../trace-summary.js";

const MOST_TRACES = 20;

export async function tracePlotCommand(typed: string, flags: PlotFlags): Promise<void> {
  const source = sourceNamed(typed);
  const path = userPath(flags.out ?? `${parse(userPath(typed)).name}.svg`);
  if (!/\.svg$/i.test(path))
    throw new InputError(`${quoted(shownPath(path))} does not end in .svg`, "A plot is written as SVG.");
  if (source.paths.includes(path))
    throw new InputError(`${quoted(shownPath(path))} is the trace itself`, "Name another file with --out.");
  if (source.paths.length > MOST_TRACES) {
    throw new InputError(
      `${quoted(typed)} holds ${source.paths.length} traces, and a plot takes ${MOST_TRACES} at most`,
      `Name one, such as ${quoted(`${typed.replace(/\/$/, "")}/${source.nameOf(source.paths[0] ?? "")}`)}.`,
    );
  }
  const readings = new Set<string>();
  const plotted = Array.from(tracesOf(source, flags), (sourced): PlottedTrace => {
    const summary = summaryOf(sourced);
    const rates = `mean ${figure(summary.meanMbps)} Mbit/s, median ${figure(summary.p50Mbps)} Mbit/s`;
    readings.add(`read as ${readingOf(summary)}`);
    return {
      title: titleOf(summary),
      subtitle: [`${rates}, read as ${summary.format}`],
      trace: sourced.trace,
    };
  });
  writeOutFile(path, await plotTraces(plotted));
  printResult(flags.json, { path, readings: [...readings] }, () =>
    [`Wrote ${shownPath(path)}`, ...readings].join("\n  "),
  );
}
