import type { Cause } from "../bottleneck/cause.js";
import { protocolFactor } from "../lab/protocol.js";
import type { Run } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import type { Levels } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { testStudy } from "../study/schema.fixture.js";
import type { Schema, Study } from "../study/study.js";
import type { ReportInput } from "./page.js";
import { inputOf, type Outcome, reportSchema, runOf } from "./report.fixture.js";

export const SERVERS = ["nginx", "caddy", "ngtcp2", "quiche"];
export const CLIENTS = ["curl", "chromium", "ngtcp2", "quiche"];
const HTTP3_ONLY = ["ngtcp2", "quiche"];

function choice(name: string, levels: readonly string[]) {
  return choiceFactor({
    name,
    help: name,
    choices: Object.fromEntries(levels.map((level) => [level, level])),
    defaults: [],
  });
}

function standIn(role: string, levels: readonly string[]) {
  const holds = (settings: Levels): boolean => HTTP3_ONLY.includes(settings[role] ?? "");
  return { ...choice(`tcp-${role}`, levels), only: { needs: "HTTP/3 alone", holds } };
}

/** Four servers and four clients. Chromium does not support the server quiche, and the client quiche has stages. */
const matrixSchema: Schema = {
  ...reportSchema,
  factors: [
    choice("client", CLIENTS),
    choice("server", SERVERS),
    protocolFactor,
    ...reportSchema.factors.slice(3),
    standIn("client", ["curl"]),
    standIn("server", ["nginx", "caddy"]),
  ],
  metrics: [
    ...reportSchema.metrics,
    ...["read", "process", "write"].map((title) => ({
      name: `${title}NsPerByte`,
      title,
      unit: "ns/byte",
      help: `the time that it takes to ${title}`,
      group: "the client's stages",
    })),
  ],
  unsupported: ({ client, server }) =>
    client === "chromium" && server === "quiche" ? "they do not agree" : undefined,
};

/** Goodput is 100 for each place in the list of servers and 10 for each in that of clients, counted from 1. */
export const byPlace: Outcome = ({ server = "", client = "" }, round) => ({
  goodputMbps: 100 * (SERVERS.indexOf(server) + 1) + 10 * (CLIENTS.indexOf(client) + 1),
  receiverCpuNsPerByte: CLIENTS.indexOf(client) + 1,
  ...(client === "quiche" && { readNsPerByte: round, processNsPerByte: 5, writeNsPerByte: 1 }),
});

function judged(trial: Trial): Trial {
  if (trial.error === "127") return { ...trial, status: "unsupported" };
  const cause: Cause = trial.factors.client === "chromium" ? "receiver-cpu" : "sender-cpu";
  return trial.status === "ok"
    ? { ...trial, bottleneck: { cause, reason: "", figures: {}, next: "" } }
    : trial;
}

/** A trial whose outcome is "127" is unsupported. */
export function matrixInput(
  factors: Study["factors"],
  rest: Partial<Study> = {},
  outcome = byPlace,
): ReportInput {
  const run: Run = runOf(testStudy(factors, { rounds: 3, ...rest }), outcome, matrixSchema);
  return inputOf({ ...run, trials: run.trials.map(judged) }, matrixSchema);
}
