import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { STYLES } from "../report/charts/palette.js";
import type { Encoding } from "../report/charts/svg.js";
import { durationS } from "./describe.js";
import { outageBars, thinned } from "./thinned.js";
import type { Period, Trace } from "./trace.js";

export interface PlottedTrace {
  readonly title: string;
  readonly subtitle: readonly string[];
  readonly trace: Trace;
}

type Panel = Extract<TopLevelSpec, { vconcat: unknown }>["vconcat"][number];

const WIDTH = 900;
const [{ light: LINE }, { light: OUTAGE }] = STYLES;
const FIGURES: readonly { axis: string; height: number; of: (period: Period) => number | undefined }[] = [
  { axis: "rate (Mbit/s)", height: 220, of: (period) => period.rateMbps },
  { axis: "uplink (Mbit/s)", height: 90, of: (period) => period.uplinkMbps },
  { axis: "RTT (ms)", height: 90, of: (period) => period.rttMs },
];

/** XML has no way to write these, and a file's name may hold them. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

function panelsOf({ title, subtitle, trace }: PlottedTrace): Panel[] {
  const endS = durationS(trace);
  const x: Encoding["x"] = {
    field: "timeS",
    type: "quantitative",
    scale: { domain: [0, endS], nice: false },
    axis: { title: "time (s)", grid: false, tickCount: 12 },
  };
  const isThinned = trace.periods.length > WIDTH;
  const outages = outageBars(trace, WIDTH);
  const key = [
    ...(isThinned ? ["line: the mean of each pixel's time; band: its lowest to highest"] : []),
    ...(outages.length > 0 ? ["orange: outages"] : []),
  ];
  const figures = FIGURES.filter(({ of }) =>
    trace.periods.slice(0, 1).some((first) => of(first) !== undefined),
  );
  return figures.map(({ axis, height, of }, index): Panel => {
    const steps = thinned(trace, (period) => of(period) ?? 0, WIDTH);
    const y = { type: "quantitative", axis: { title: axis } } as const;
    return {
      width: WIDTH,
      height,
      ...(index === 0 && {
        title: { text: printable(title), subtitle: [...subtitle, ...key].map(printable) },
      }),
      data: { values: [...steps, { ...steps.at(-1), timeS: endS }] },
      layer: [
        {
          data: { values: outages },
          mark: { type: "rect", color: OUTAGE, opacity: 0.35 },
          encoding: { x, x2: { field: "endS" } },
        },
        {
          mark: { type: "area", interpolate: "step-after", color: LINE, opacity: 0.25 },
          encoding: { x, y: { ...y, field: "lowest" }, y2: { field: "highest" } },
        },
        {
          mark: { type: "line", interpolate: "step-after", color: LINE, strokeWidth: 1 },
          encoding: { x, y: { ...y, field: "mean" } },
        },
      ],
    };
  });
}

/** One SVG document that needs no other file, with the traces one below the other. */
export async function plotTraces(traces: readonly PlottedTrace[]): Promise<string> {
  const { spec } = compile({
    vconcat: traces.flatMap(panelsOf),
    background: "white",
    padding: 16,
    config: {
      aria: false,
      font: "system-ui, sans-serif",
      view: { stroke: null },
      title: { anchor: "start", frame: "group", fontSize: 14, subtitleColor: "#555555", limit: WIDTH },
      axis: { titleFontWeight: "normal", labelFontSize: 11, gridOpacity: 0.6 },
    },
  });
  const view = new View(parse(spec), { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return `${svg}\n`;
}
