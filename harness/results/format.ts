import { z } from "zod";
import { CAUSES, type Cause } from "../bottleneck/cause.js";
import { InputError } from "../errors.js";
import { MOST_SHARDS } from "../shards/shard.js";
import { parseInputLevel } from "../study/input-level.js";
import { VERDICTS } from "../study/study.js";
import { parseCopyPath } from "../traces/copy-path.js";
import { FORMAT_VERSION, type RunHeader } from "./run.js";
import type { Trial } from "./trial.js";

// Every object is loose: fields that a later release or a user's script adds are kept.

const texts = z.array(z.string());
const textByName = z.record(z.string(), z.string());
const members = z.looseObject({
  factor: z.string(),
  key: z.string(),
  files: z.array(z.looseObject({ name: z.string(), level: z.string() })),
});
const level = z.union([
  z.string(),
  z.looseObject({ name: z.string(), sets: textByName, members: members.optional() }),
]);

const study = z.looseObject({
  title: z.string().optional(),
  workload: z.string(),
  factors: z.record(z.string(), z.array(level)),
  compare: z.string(),
  rounds: z.int().positive(),
  extraRounds: z.int().positive().optional(),
  precision: z.number().positive().optional(),
  margin: z.number().nonnegative(),
  metric: texts,
  failOn: z.array(z.enum(VERDICTS)),
  maxTimeS: z.number().nonnegative().optional(),
  capture: z.boolean().optional(),
  profile: z.boolean().optional(),
  qlog: z.boolean().optional(),
  seed: z.number(),
});

const card = z.looseObject({
  device: z.string(),
  driver: z.string().optional(),
  speedMbps: z.number().optional(),
  mtu: z.number(),
  offloads: z.record(z.string(), z.boolean()),
});

const environment = z.looseObject({
  cpu: z.string(),
  kernel: z.string(),
  memoryBytes: z.number(),
  cores: z.record(z.string(), z.array(z.number())),
  versions: textByName,
  fidelity: z.enum(["full", "reduced"]),
  fidelityNotes: texts,
  hosts: z
    .record(z.string(), z.looseObject({ cpu: z.string(), kernel: z.string(), memoryBytes: z.number(), card }))
    .optional(),
  pathRttMs: z.number().optional(),
});

const tuningChange = z.looseObject({
  where: z.string(),
  line: z.string(),
  stock: z.string(),
  why: z.string(),
});

const traceRecord = z.looseObject({
  link: z.string(),
  trace: z.string().optional(),
  path: z.string().refine((path) => parseCopyPath(path) !== undefined, "not a path under traces/"),
  sha256: z.string(),
  synthetic: z.boolean(),
  options: z.looseObject({ format: z.string().optional(), unit: z.string().optional() }),
  format: z.string(),
  reading: z.string(),
  durationS: z.number().positive(),
  meanMbps: z.number(),
});

const inputRecord = z.looseObject({
  factor: z.string(),
  path: z.string().refine((path) => parseInputLevel(path) !== undefined, "not a path under inputs/"),
  sha256: z.string(),
});

export const shardShape = z.looseObject({
  index: z.int().positive(),
  count: z.int().positive().max(MOST_SHARDS),
});
const share = shardShape.extend({ trials: texts });
const machine = z.looseObject({ id: z.string(), host: z.string(), environment, ends: textByName.optional() });

const header: z.ZodType<RunHeader> = z.looseObject({
  formatVersion: z.int().positive(),
  startedAt: z.string(),
  study,
  seed: z.number(),
  environment,
  setup: z.looseObject({
    tuning: z.array(z.looseObject({ appliesTo: z.string(), changes: z.array(tuningChange) })),
    notes: texts,
    unequal: texts,
    standIns: texts.optional(),
  }),
  ends: textByName.optional(),
  traces: z.array(traceRecord).optional(),
  inputs: z.array(inputRecord).optional(),
  unsupported: z.array(z.looseObject({ settings: textByName, reason: z.string() })).optional(),
  share: share.optional(),
  merged: z.array(share).optional(),
  machines: z.array(machine).optional(),
});

/** JSON spells NaN and infinity as null; such a value was not measured. */
const metrics = z.record(z.string(), z.number().nullable()).transform((values) => {
  for (const name in values) if (values[name] === null) delete values[name];
  return values as Record<string, number>;
});

const bottleneck = z.looseObject({
  // A later release may know more causes.
  cause: z.enum(Object.keys(CAUSES) as Cause[]).catch("unknown"),
  kind: z.enum(["sender", "receiver", "random", "bursts"]).optional().catch(undefined),
  reason: z.string().default(""),
  figures: metrics.default({}),
  next: z.string().default(""),
});

const trial: z.ZodType<Trial> = z.looseObject({
  // It names a folder under raw/, and runs are passed around.
  id: z.string().regex(/^(?!\.\.?$)[^/\\\0]+$/, "not a plain file name"),
  round: z.int().positive(),
  purpose: z.string(),
  factors: textByName,
  status: z.enum(["ok", "failed", "unsupported"]),
  error: z.string().nullable().default(null),
  observedProtocol: z.string().nullable().default(null),
  witnesses: texts.default([]),
  metrics,
  absent: textByName.default({}),
  warnings: texts.default([]),
  bottleneck: bottleneck.nullable().default(null),
  startedAt: z.string().default(""),
  elapsedMs: z.number().nonnegative().default(0),
  machine: z.string().optional(),
});

export function parseHeader(text: string, path: string): RunHeader {
  return parseVersioned(header, text, path);
}

/** A JSON file with a `formatVersion`. */
export function parseVersioned<T>(shape: z.ZodType<T>, text: string, path: string): T {
  const hint = "Restore the file from a copy, or run the study again.";
  const data = parseJson(text, path, hint);
  // Checked first, since a newer format may differ in everything else.
  const version = z.object({ formatVersion: z.number() }).safeParse(data).data?.formatVersion;
  if (version !== undefined && version > FORMAT_VERSION) {
    throw new InputError(
      `${path} has format version ${version}, and this quicgap reads up to ${FORMAT_VERSION}`,
      "Update quicgap to open this run.",
    );
  }
  return checked(shape, data, path, hint);
}

/** `where` names the file and the line. */
export function parseTrial(line: string, where: string): Trial {
  const hint = "Repair or delete that line. `quicgap resume` runs a deleted trial again.";
  return checked(trial, parseJson(line, where, hint), where, hint);
}

export function parseJson(text: string, where: string, hint: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const line = position && text.includes("\n") ? text.slice(0, Number(position)).split("\n").length : 0;
    throw new InputError(`${where}${line ? ` line ${line}` : ""} is damaged: it is not valid JSON`, hint);
  }
}

export function checked<T>(shape: z.ZodType<T>, data: unknown, where: string, hint: string): T {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? `${issue.path.join(".")}: ` : "";
  throw new InputError(`${where} is damaged: ${field}${issue?.message}`, hint);
}
