import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives a value. Gives undefined at the deadline. */
export async function pollFor<T>(
  probe: () => Promise<T | undefined>,
  limitMs: number,
): Promise<T | undefined> {
  const deadline = performance.now() + limitMs;
  for (;;) {
    const value = await probe();
    if (value !== undefined || performance.now() >= deadline) return value;
    await sleep(5);
  }
}

/** `work`, or the signal's reason if that comes first. The work is abandoned, not cancelled. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** `work`, or an error with `message` if it takes longer than the limit. */
export async function within<T>(work: Promise<T>, limitMs: number, message: string): Promise<T> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error(message)), limitMs);
  try {
    return await unlessAborted(work, late.signal);
  } finally {
    clearTimeout(timer);
  }
}
