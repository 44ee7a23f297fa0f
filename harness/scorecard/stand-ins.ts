import { counted, listed } from "../report/prose.js";
import { levelLabel } from "../study/naming.js";
import type { Measured } from "./findings.js";
import { type Picked, receiverCoresOf } from "./sample.js";

function otherLevels(figure: Measured, picked: readonly Picked[]): string[] {
  const schema = picked[0]?.source.schema;
  const trials = picked.flatMap(({ baseline, candidate }) => [...baseline, ...candidate]);
  return Object.entries(figure.levels).flatMap(([name, given]) => {
    const theirs = [given].flat();
    const ours = [...new Set(trials.flatMap(({ factors }) => factors[name] ?? []))];
    if (ours.length === theirs.length && theirs.every((level) => ours.includes(level))) return [];
    const words = (levels: readonly string[]): string =>
      listed(levels.map((level) => (schema ? levelLabel(schema, name, level) : level)));
    if (ours.length > 0 && ours.every((level) => theirs.includes(level)))
      return `${words(ours.sort())} alone`;
    return `${words(ours.sort()) || `no ${name}`} for ${words(theirs)}`;
  });
}

function traces({ source, baseline }: Picked): string[] {
  return (source.header?.traces ?? [])
    .filter(({ link, trace }) =>
      baseline.some(({ factors }) => factors.link === link && factors.trace === trace),
    )
    .flatMap(({ synthetic }) => (synthetic ? "synthetic traces for real ones" : []));
}

/** Whatever a row measured in place of what its source did. */
export function standInsOf(figure: Measured, picked: readonly Picked[]): string[] {
  if (picked.length === 0) return [];
  const headers = picked.flatMap(({ source }) => source.header ?? []);
  const cores = receiverCoresOf(picked);
  const all = [
    figure.standIn,
    headers.some(({ setup }) => setup.standIns?.length) && figure.disclosed,
    ...picked.flatMap(traces),
    ...otherLevels(figure, picked),
    cores < (figure.cores ?? 0) &&
      `${cores === 0 ? "unknown cores" : counted(cores, "core")} for ${figure.cores}`,
  ];
  return [...new Set(all.filter((each) => typeof each === "string"))];
}
