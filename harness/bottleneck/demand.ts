import type { Demand } from "./signs.js";

/** One request, in milliseconds since the span began. */
export interface OpenRequest {
  readonly startMs: number;
  readonly firstByteMs: number;
  readonly endMs: number;
}

/** How much of the time from 0 to `untilMs` lies within any of the stretches. */
export function coveredMs(
  stretches: readonly (readonly [from: number, to: number])[],
  untilMs: number,
): number {
  let [totalMs, reachedMs] = [0, 0];
  for (const [from, to] of [...stretches].sort((a, b) => a[0] - b[0])) {
    totalMs += Math.max(0, Math.min(to, untilMs) - Math.max(from, reachedMs));
    reachedMs = Math.max(reachedMs, to);
  }
  return totalMs;
}

export function timesOf(
  requests: readonly OpenRequest[],
  durationMs: number,
): Pick<Demand, "idleMs" | "waitedMs"> {
  const [openMs = 0, receivingMs = 0] = (["startMs", "firstByteMs"] as const).map((from) =>
    coveredMs(
      requests.map((request) => [request[from], request.endMs]),
      durationMs,
    ),
  );
  return { idleMs: durationMs - openMs, waitedMs: openMs - receivingMs };
}
