import { dirname } from "node:path";
import { inputNameOf, inputPathOf } from "../../../harness/study/input-factor.js";
import type { TrialContext } from "../../../harness/trial/plugin.js";
import { bufferBased } from "./buffer-based.js";
import { abrFactor, dashjsRuleOf } from "./factors.js";
import { commandFor, startOwnRule } from "./own-rule.js";
import { rateBased } from "./rate-based.js";
import type { Choose } from "./situation.js";

/** A program may take seconds to load what it needs, and says nothing when it has. */
const QUIET_MS = 100;

async function ownChooser(trial: TrialContext, name: string, path: string): Promise<Choose> {
  // It inherits quicgap's own cores, which it shares with the server and the link, and yields to those.
  const started = trial.startOwn("rule", ["nice", ...commandFor(path, name)], dirname(path));
  const choose = await startOwnRule(name, started, path);
  await started.idle(QUIET_MS);
  return choose;
}

/** Undefined where dash.js picks the rungs. */
export async function chooserOf(trial: TrialContext): Promise<Choose | undefined> {
  if (dashjsRuleOf(trial.settings) !== undefined) return undefined;
  const level = trial.settings[abrFactor.name] ?? "";
  const path = inputPathOf(level);
  if (path !== undefined) return ownChooser(trial, inputNameOf(level), path);
  return level === "bb" ? bufferBased : rateBased;
}
