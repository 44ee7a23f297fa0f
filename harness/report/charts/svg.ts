import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { html, Markup } from "../markup.js";

type Layered = Extract<TopLevelSpec, { layer: unknown }>;
export type Layers = Layered["layer"];
export type Encoding = NonNullable<Extract<Layers[number], { mark: unknown }>["encoding"]>;
export type Tables = Readonly<Record<string, readonly object[]>>;

/** A whole panel is as wide as a phone's column, so its text is never scaled down. */
const PADDING = { left: 50, right: 12, top: 10, bottom: 48 };
export const PLOT = { width: 300 - PADDING.left - PADDING.right, height: 160 };
export const FONT_SIZE = 11;

const CONFIG: Layered["config"] = {
  aria: false,
  font: "system-ui, sans-serif",
  view: { stroke: null },
  text: { color: "currentColor", fontSize: FONT_SIZE },
  legend: { disable: true },
  axis: {
    domainColor: "currentColor",
    domainOpacity: 0.4,
    gridColor: "currentColor",
    gridOpacity: 0.12,
    tickColor: "currentColor",
    tickOpacity: 0.4,
    labelColor: "currentColor",
    labelFontSize: FONT_SIZE,
    titleColor: "currentColor",
    titleFontSize: FONT_SIZE,
    titleFontWeight: "normal",
  },
  axisX: { grid: false, titleY: 24 },
  axisY: { domain: false, ticks: false, labelPadding: 5, tickCount: 5, titleX: -38 },
};

/** Draws one panel from the rows of the layers' named data. Text from users goes here, never in a layer. */
export type Painter = (tables: Tables, description: string) => Promise<Markup>;

/** Compiling costs far more than drawing, so a chart's panels share one painter. */
export function painterOf(layers: Layers): Painter {
  const { spec } = compile({
    ...PLOT,
    padding: PADDING,
    autosize: { type: "none" },
    background: "transparent",
    config: CONFIG,
    layer: layers,
  });
  const runtime = parse(spec);
  return async (tables, description) => {
    const view = new View(runtime, { renderer: "none" });
    // Vega writes an id into each row that it is given.
    for (const [name, rows] of Object.entries(tables)) view.data(name, structuredClone(rows));
    const svg = await view.toSVG();
    view.finalize();
    return html`<div class="chart" role="img" aria-label="${description}">${new Markup(compact(svg))}</div>`;
  };
}

/** Places to a hundredth of a pixel, which makes the page far smaller. Text between tags stays as it is. */
function compact(svg: string): string {
  return svg.replace(/<[^>]*>/g, (tag) => tag.replace(/(\.\d\d)\d+(?![\de])/g, "$1"));
}

/** Short enough for the room beside a plot: 1.5k and 2M, but 0.002 where "2m" would read as a unit. */
export const SHORT_NUMBERS = "format(datum.value, abs(datum.value) >= 10000 ? '~s' : '~g')";
