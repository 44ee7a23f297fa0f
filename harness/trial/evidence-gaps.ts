import type { Evidence } from "../results/evidence.js";

export interface Attempt<T> {
  /** Undefined where the reader threw. */
  readonly result: T | undefined;
  /** False where a file that the reader asked for was missing, cut short or damaged. */
  readonly isWhole: boolean;
  readonly damage?: unknown;
}

/** Reads evidence that may be partial or damaged, since one file must not cost a run its report. */
export function attempt<T>(evidence: Evidence, read: (evidence: Evidence) => T): Attempt<T> {
  let isWhole = true;
  const watched: Evidence = {
    text(name) {
      const text = evidence.text(name);
      if (text === undefined || !(text.endsWith("\n") || (text === "" && !name.endsWith(".json"))))
        isWhole = false;
      return text;
    },
    bytes(name) {
      const bytes = evidence.bytes(name);
      if (bytes === undefined) isWhole = false;
      return bytes;
    },
  };
  try {
    const result = read(watched);
    return { result, isWhole };
  } catch (damage) {
    return { result: undefined, isWhole: false, damage };
  }
}
