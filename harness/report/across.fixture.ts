import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";
import type { Trial } from "../results/trial.js";
import type { Metric } from "../study/metric.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { NamedLevel, Schema, Study } from "../study/study.js";
import type { Waterfall } from "../trial/waterfall.js";
import type { ReportInput } from "./page.js";
import { inputOf, type Outcome, runOf } from "./report.fixture.js";

function time(name: string, title: string): Metric {
  return { name, title, unit: "ms", help: title, better: "lower", prominent: true };
}

export const siteSchema: Schema = {
  ...testSchema,
  factors: [
    { name: "site", help: "what to load", defaults: [], parse: String, canonical: String, label: String },
    ...testSchema.factors,
  ],
  metrics: [
    { ...time("pltMs", "page load time"), chartAgainst: ["link"] },
    time("cdtMs", "content download time"),
    time("ttfbMs", "time to first byte"),
    { name: "objectCount", title: "objects", unit: "", help: "responses" },
    { name: "bodyBytes", title: "body", unit: "bytes", help: "their bodies", sameInPair: true },
  ],
  across: { factor: "site", metrics: ["pltMs", "cdtMs", "ttfbMs"], shapes: ["objectCount", "bodyBytes"] },
};

export function siteNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `site-${index + 1}`);
}

export function groupOf(name: string, levels: readonly string[], factor = "site", key = "page"): NamedLevel {
  const files = levels.map((level) => ({ name: level, level }));
  return { name, sets: { [factor]: name }, members: { factor, key, files } };
}

export function siteStudy(factors: Study["factors"], rest: Partial<Study> = {}): Study {
  return testStudy(factors, { metric: ["pltMs"], ...rest });
}

/** Loads with normal noise on the logarithm, where HTTP/3 takes `ratioOf` times as long. */
export function noisyLoads(
  seed: number,
  noise: number,
  ratioOf: (site: string) => number = () => 1,
): Outcome {
  const random = mersenne(seed);
  const normal = (): number =>
    Math.sqrt(-2 * Math.log(1 - uniformFloat64(random))) * Math.cos(2 * Math.PI * uniformFloat64(random));
  return ({ site = "", protocol }) => {
    const objectCount = Math.round(8 * 1.048 ** ((Number(site.replace(/\D/g, "")) * 37) % 101));
    const pltMs =
      (300 + 4 * objectCount) * (protocol === "h3" ? ratioOf(site) : 1) * Math.exp(noise * normal());
    const ttfbMs = 20 * Math.exp(noise * normal());
    return { pltMs, cdtMs: 0.9 * pltMs, ttfbMs, objectCount, bodyBytes: 40_000 * objectCount };
  };
}

export function waterfallOf({ factors, metrics: { pltMs = 1, objectCount = 1 } }: Trial): Waterfall {
  const rows = Array.from({ length: objectCount }, (_, index) => {
    const startMs = (0.7 * pltMs * index) / objectCount;
    const firstByteMs = startMs + pltMs * (0.03 + 0.01 * (index % 7));
    return {
      url: `https://static.example.org/assets/2026/images/<b>-${index}.png?width=640&quality=80&format=auto&v=12`,
      state: index % 23 === 5 ? "missing" : index % 17 === 3 ? "cached" : "fetched",
      startMs,
      firstByteMs,
      endMs: firstByteMs + pltMs * 0.015 * (index % 11),
      bodyBytes: 40_000,
      protocol: factors.protocol ?? "",
    } as const;
  });
  return {
    rows,
    marks: [
      { name: "first paint", timeMs: pltMs / 3 },
      { name: "load", timeMs: pltMs },
    ],
  };
}

export function siteInput(study: Study, outcome: Outcome): ReportInput {
  return { ...inputOf(runOf(study, outcome, siteSchema), siteSchema), seriesOf: () => [], waterfallOf };
}
