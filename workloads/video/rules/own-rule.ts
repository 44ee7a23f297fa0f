import { messageOf } from "../../../harness/errors.js";
import type { Process } from "../../../harness/process.js";
import { quoted } from "../../../harness/study/quoted.js";
import { within } from "../../../harness/waiting.js";
import { rungIn } from "./answer.js";
import { LIMITS, type Limits } from "./limits.js";
import { isModule } from "./rule-command.js";
import { replyReader } from "./rule-output.js";
import type { Choose, Situation } from "./situation.js";

export { checkModule } from "./check-module.js";
export { commandFor } from "./rule-command.js";

/**
 * Talks to a process started from `commandFor(path)`, which the caller disposes of.
 * Resolves once a module is loaded, and at once for a program.
 */
export async function startOwnRule(
  name: string,
  started: Process,
  path: string,
  limits: Limits = LIMITS,
): Promise<Choose> {
  const isHosted = isModule(path);
  const nextReply = replyReader(started, isHosted);
  const failure = (when: string, cause: unknown): Error =>
    new Error(`the rule ${quoted(name)} failed ${when}: it ${messageOf(cause)}`);

  if (isHosted) {
    await within(nextReply(), limits.loadMs, `took more than ${limits.loadMs / 1000} s`).catch((cause) => {
      throw failure("to load", cause);
    });
  }

  const ask = async (situation: Situation, limitMs: number): Promise<number> => {
    const hint = isHosted ? "" : "; each answer must end with a newline and be flushed";
    try {
      const reply = nextReply();
      started.stdin.write(`${JSON.stringify(situation)}\n`);
      const line = await within(reply, limitMs, `gave no answer within ${limitMs / 1000} s${hint}`);
      return rungIn(line, situation.ladder);
    } catch (cause) {
      throw failure(`at chunk ${situation.history.length + 1}`, cause);
    }
  };

  // One question at a time, and none after a failure: a late answer would be taken for the next one's.
  let latest: Promise<number> | undefined;
  return (situation) => {
    latest = latest?.then(() => ask(situation, limits.answerMs)) ?? ask(situation, limits.firstAnswerMs);
    return latest;
  };
}
