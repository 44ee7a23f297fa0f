import type { Cell, Factor } from "../../study/factor.js";
import type { Metric } from "../../study/metric.js";
import { keyThatSets } from "../../study/planning.js";
import type { Outline } from "../outline.js";
import { evenlySpaced, groupBy } from "../selection.js";
import { rangeOf, spansWidely } from "./scales.js";

const MOST_LEVELS = 16;

export interface AxisLevel {
  /** As it stands in a cell's `factors`. */
  readonly level: string;
  readonly label: string;
  /** From 0 at the first level to 1 at the last. */
  readonly place: number;
}

/** A chart's x axis: the levels of one key of the study. */
export interface LevelAxis {
  /** The factor's name, or the user's own for a key whose named levels set the factor. */
  readonly key: string;
  readonly title: string;
  readonly kind: "linear" | "log" | "nominal";
  readonly levels: readonly AxisLevel[];
  /** With those that were left out. */
  readonly levelCount: number;
}

/** An axis for each factor of `chartAgainst` that varies or, where none does, for the first. */
export function axesOf(metric: Metric, outline: Outline): LevelAxis[] {
  const axes = (metric.chartAgainst ?? []).flatMap((name) => {
    const factor = outline.schema.factors.find((each) => each.name === name);
    const key = keyThatSets(outline.study.factors, name);
    if (factor?.axis === undefined || key === undefined) return [];
    const cells = outline.plan.cells.filter(({ settings }) => settings[name] !== undefined);
    if (cells.length === 0) return [];
    const varies =
      new Set(cells.map(({ factors, settings, memberKey }) => (memberKey ? factors : settings)[name])).size >
      1;
    return [{ varies, axis: axisOf(factor, key, cells, outline) }];
  });
  const varied = axes.filter(({ varies }) => varies).map(({ axis }) => axis);
  if (varied.length === 0) return axes.slice(0, 1).map(({ axis }) => axis);
  // Named levels that set two factors together make one chart, not two alike.
  return [...groupBy(varied, ({ key }) => key).values()].map(([first]) => first);
}

function axisOf(factor: Factor, key: string, cells: readonly Cell[], { titles }: Outline): LevelAxis {
  const all = [...groupBy(cells, ({ factors }) => factors[key] ?? "")].map(([level, [{ settings }]]) => {
    const setting = settings[factor.name] ?? "";
    const position = factor.axis?.position(factor.parse(setting)) ?? Number.NaN;
    return { level, position, named: key !== factor.name || level !== setting };
  });
  // A trace has no one rate, and the study's order then stands.
  const ordered = all.every(({ position }) => Number.isFinite(position));
  const shown = evenlySpaced(ordered ? all.toSorted((a, b) => a.position - b.position) : all, MOST_LEVELS);
  // A name tells nothing of its neighbours, so each needs room for its own label.
  const nominal = !ordered || all.some(({ named }) => named);
  const kind = nominal ? "nominal" : spansWidely(shown.map(({ position }) => position)) ? "log" : "linear";
  const scaled = shown.map(({ position }, index) =>
    kind === "nominal" ? index : kind === "log" ? Math.log(position) : position,
  );
  const [low, high] = rangeOf(scaled);
  return {
    key,
    title: key === factor.name && ordered ? withoutUnit(factor.axis?.title ?? key) : key,
    kind,
    levelCount: all.length,
    levels: shown.map(({ level }, index) => ({
      level,
      label: titles.bare(key, level),
      place: high === low ? 0.5 : ((scaled[index] ?? low) - low) / (high - low),
    })),
  };
}

/** The ticks are the levels' labels, which carry units of their own. */
function withoutUnit(title: string): string {
  return title.replace(/ \(.*\)$/, "");
}
