import { z } from "zod";
import { listed } from "../report/prose.js";
import { errorAt, freeText } from "../study/draft.js";
import { studyTextOf } from "../study/from-file.js";
import { EXTRA_PURPOSES } from "../study/purposes.js";
import type { Tree } from "../study/yaml-tree.js";

const STATISTICS = ["ratio of means", "mean of ratios", "median of ratios"] as const;
export type Statistic = (typeof STATISTICS)[number];

const text = z.string().min(1);
const positive = z.coerce.number().positive();
const oneOrSeveral = z.union([text, z.array(text).min(1)]);
const levels = z.record(z.string(), text);

/** What was published about candidate over baseline. */
const published = z.union(
  [
    z.strictObject({ baseline: positive, candidate: positive }),
    z.strictObject({ ratio: positive }),
    z.strictObject({ from: positive, to: positive }),
    z.strictObject({ direction: z.enum(["higher", "lower"]) }),
  ],
  "give baseline and candidate, a ratio, from and to, or a direction (higher or lower); numbers are above 0",
);
export type Published = z.infer<typeof published>;

/** Where published figures stand, and which trials measure them here. */
const measured = z.strictObject({
  where: text,
  study: text,
  purpose: z.enum(["measure", ...EXTRA_PURPOSES]).default("measure"),
  select: levels.default({}),
  /** The source's own levels. A row names those that the run did not have. */
  levels: z.record(z.string(), oneOrSeveral).default({}),
  /** The cores of the source's receiver, where the figure depends on them. */
  cores: positive.optional(),
  standIn: text.optional(),
  /** A short name for the stand-in that the run itself discloses, if it does. */
  disclosed: text.optional(),
});
export type Measured = z.infer<typeof measured>;

/** Published figures that were measured alike, as those of one chart were. */
const figure = measured.extend({
  metric: text,
  baseline: levels.default({ protocol: "h2" }),
  candidate: levels.default({ protocol: "h3" }),
  statistic: z.enum(STATISTICS).default("ratio of means"),
  /** The factor whose levels, and their members, an interval is taken across. Without it, across rounds. */
  across: text.optional(),
  /** With fewer, the figure cannot show at all. */
  leastCores: positive.optional(),
  /** The source's words, shown in place of a figure that is only our reading of them. */
  said: text.optional(),
  rows: z.array(z.strictObject({ what: text, select: levels.default({}), published })).min(1),
});
export type Figure = z.infer<typeof figure>;

const amount = z
  .union([z.number(), z.string().trim().min(1).transform(Number)])
  .pipe(z.number().nonnegative());
const amounts = z.union(
  [amount, z.record(z.string(), amount).refine((named) => Object.keys(named).length > 0)],
  "give a number, from and to, or a number under each program's name; none is below 0",
);

/** Figures that compare nothing. Ours is the sum of `metric`, divided by that of `over`, by `times`. */
const absolute = measured.extend({
  metric: oneOrSeveral,
  over: oneOrSeveral.optional(),
  times: positive.default(1),
  rows: z.array(z.strictObject({ what: text, select: levels.default({}), published: amounts })).min(1),
});
export type Absolute = z.infer<typeof absolute>;

export const findingsShape = z.strictObject({
  source: text,
  /** The source's hardware and software. `ours` names a fact of the run, or a program whose version it has. */
  setup: z.array(z.strictObject({ what: text, published: text, ours: oneOrSeveral })).default([]),
  notRerun: z.array(z.strictObject({ where: text, what: text, why: text })).default([]),
  figures: z.array(figure).min(1),
  absolutes: z.array(absolute).min(1).optional(),
});
export type Findings = z.infer<typeof findingsShape>;

/** Several sources as one scorecard. */
export function joinedFindings(all: readonly Findings[]): Findings {
  const absolutes = all.flatMap((each) => each.absolutes ?? []);
  return {
    source: listed(all.map(({ source }) => source)),
    setup: all.flatMap(({ setup }) => setup),
    notRerun: all.flatMap(({ notRerun }) => notRerun),
    figures: all.flatMap(({ figures }) => figures),
    ...(absolutes.length > 0 && { absolutes }),
  };
}

function plain(tree: Tree): unknown {
  if (tree.kind === "text") return freeText(tree, "value");
  if (tree.kind === "list") return tree.items.map(plain);
  return Object.fromEntries(tree.entries.map(({ key, value }) => [key.text, plain(value)]));
}

/** The deepest part of the path that the file has. */
function nodeAt(tree: Tree, [step, ...rest]: readonly PropertyKey[]): Tree {
  const inner =
    tree.kind === "list"
      ? tree.items[Number(step)]
      : tree.kind === "mapping" && tree.entries.find(({ key }) => key.text === step)?.value;
  return inner ? nodeAt(inner, rest) : tree;
}

export function readFindings(path: string): Findings {
  const { tree } = studyTextOf(path);
  const result = findingsShape.safeParse(plain(tree));
  if (result.success) return result.data;
  const { path: steps = [], message = "" } = result.error.issues[0] ?? {};
  const field = steps.findLast((step) => typeof step === "string");
  throw errorAt(nodeAt(tree, steps), field === undefined ? message : `${field}: ${message}`);
}
