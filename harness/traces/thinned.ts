import { durationS, SHORTEST_OUTAGE_S, toMicrosecond } from "./describe.js";
import type { Period, Trace } from "./trace.js";

/** Holds from `timeS` until the next step. */
export interface Step {
  readonly timeS: number;
  readonly mean: number;
  readonly lowest: number;
  readonly highest: number;
}

/** Merges periods too short for one of `columns`. The area stays the same, and peaks and dips still show. */
export function thinned(trace: Trace, figureOf: (period: Period) => number, columns: number): Step[] {
  const { periods } = trace;
  const columnS = periods.length > columns ? durationS(trace) / columns : 0;
  const steps: Step[] = [];
  let [timeS, spanS, area, lowest, highest] = [0, 0, 0, Number.POSITIVE_INFINITY, 0];
  periods.forEach((period, index) => {
    const figure = figureOf(period);
    spanS += period.durationS;
    area += figure * period.durationS;
    lowest = Math.min(lowest, figure);
    highest = Math.max(highest, figure);
    const next = periods[index + 1];
    if (next !== undefined && spanS < columnS && next.durationS < 2 * columnS) return;
    steps.push({ timeS, mean: area / spanS, lowest, highest });
    [timeS, spanS, area, lowest, highest] = [timeS + spanS, 0, 0, Number.POSITIVE_INFINITY, 0];
  });
  return steps;
}

export interface Bar {
  readonly timeS: number;
  endS: number;
}

/** The outages, each a column wide at least so that none vanishes, and merged where they then touch. */
export function outageBars(trace: Trace, columns: number): Bar[] {
  const totalS = durationS(trace);
  const bars: Bar[] = [];
  let [nowS, silentFromS] = [0, 0];
  trace.periods.forEach((period, index) => {
    nowS += period.durationS;
    if (period.rateMbps > 0) silentFromS = nowS;
    if (trace.periods[index + 1]?.rateMbps === 0) return;
    if (toMicrosecond(nowS - silentFromS) < SHORTEST_OUTAGE_S) return;
    const endS = Math.min(totalS, Math.max(nowS, silentFromS + totalS / columns));
    const last = bars.at(-1);
    if (last !== undefined && silentFromS <= last.endS) last.endS = endS;
    else bars.push({ timeS: silentFromS, endS });
  });
  return bars;
}
