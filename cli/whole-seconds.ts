import { InputError } from "../harness/errors.js";
import { at } from "../harness/study/draft.js";
import { quoted } from "../harness/study/quoted.js";
import { canonicalDuration, parseDurationMs } from "../harness/study/units.js";

/** The `--duration` of a command that works second by second. */
export function wholeSecondsOf(text: string, leastS: number, mostS: number): number {
  return at({ where: "--duration" }, () => {
    const seconds = parseDurationMs(text) / 1000;
    if (Number.isInteger(seconds) && seconds >= leastS && seconds <= mostS) return seconds;
    const [least, most] = [leastS, mostS].map((limitS) => canonicalDuration(1000 * limitS));
    throw new InputError(`${quoted(text)} is not a whole number of seconds from ${least} to ${most}`);
  });
}
