import type { Comparison } from "../stats/summary.js";
import { membersOf, nameOf, REPEAT } from "../study/cells.js";
import type { Levels } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import { describeLevels, levelLabel } from "../study/naming.js";
import type { Schema, Study } from "../study/study.js";

/** With its unit, since metrics may share a title: "goodput Mbit/s". */
export function metricHeading({ title, unit }: Metric): string {
  return title.split(" ").includes(unit) ? title : `${title} ${unit}`.trimEnd();
}

/** "Mbit/s, higher is better". */
export function unitAndDirection({ unit, better }: Metric): string {
  return [unit, better && `${better} is better`].filter(Boolean).join(", ");
}

/** Names the parts of a run by what varies. What all of them share is said once, by `constants`. */
export class Titles {
  /** The factors with several levels, other than the compared one. */
  readonly varying: readonly string[];
  /** The keys that name the files of groups. */
  readonly memberKeys: readonly string[];

  constructor(
    private readonly study: Study,
    private readonly schema: Schema,
  ) {
    this.varying = Object.entries(study.factors)
      .filter(([name, levels]) => name !== study.compare && levels.length > 1)
      .map(([name]) => name);
    this.memberKeys = Object.values(study.factors)
      .flat()
      .flatMap((level) => membersOf(level)?.key ?? []);
  }

  /** "chromium, 1 Gbit/s". Empty where only the compared factor varies. */
  group(factors: Levels): string {
    return describeLevels(this.schema, factors, [...this.varying, REPEAT]);
  }

  /** As `group`, with the candidate where there are several. */
  comparison({
    factors,
    baseline,
    candidate,
  }: Pick<Comparison, "factors" | "baseline" | "candidate">): string {
    const several = (this.study.factors[this.study.compare]?.length ?? 0) > 2;
    const side = several ? this.sides(baseline, candidate)[1] : "";
    return [side, this.group(factors)].filter((part) => part !== "").join(", ");
  }

  /** "chromium, HTTP/3, 1 Gbit/s". */
  cell(factors: Levels): string {
    return describeLevels(this.schema, factors, [
      ...this.varying,
      ...this.memberKeys,
      this.study.compare,
      REPEAT,
    ]);
  }

  /** A level of the compared factor, in a form that stands alone in a sentence. */
  side(level: string): string {
    const { compare } = this.study;
    return compare === this.schema.defaultCompare ? this.label(compare, level) : this.named(compare, level);
  }

  /** Short names for the two sides' columns and lines, which differ even in an A/A test. */
  sides(baseline: string, candidate: string): [baseline: string, candidate: string] {
    const label = (level: string): string => this.label(this.study.compare, level);
    return [label(baseline), baseline === candidate ? `${label(candidate)} again` : label(candidate)];
  }

  /** "server nginx, size 100 MB": the factors with one level, other than the compared one. */
  constants(): string {
    return Object.entries(this.study.factors)
      .filter(([name, levels]) => name !== this.study.compare && levels.length === 1)
      .flatMap(([name, levels]) => levels.map((level) => this.named(name, nameOf(level))))
      .join(", ");
  }

  label(factor: string, level: string): string {
    return levelLabel(this.schema, factor, level);
  }

  /** For a place that already names the factor: "4" where the label is "parallel 4". */
  bare(factor: string, level: string): string {
    const label = this.label(factor, level);
    return label !== level && label.startsWith(`${factor} `) ? label.slice(factor.length + 1) : label;
  }

  private named(factor: string, level: string): string {
    const label = this.label(factor, level);
    if (label.split(/[ =]/).includes(factor)) return label;
    return /^\D.* /.test(label) && !label.startsWith(`${level} (`)
      ? `${factor} "${label}"`
      : `${factor} ${label}`;
  }
}
