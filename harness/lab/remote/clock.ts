const READING_COUNT = 5;

/** How far a host's clock is ahead of this machine's. */
export interface ClockLead {
  readonly leadMs: number;
  /** The most by which that can be wrong. */
  readonly errorMs: number;
}

/** `Date.now` is whole milliseconds, and the finer clock does not follow when the time is set. So this waits for a tick. */
export function timeOfDayMs(): number {
  const before = Date.now();
  for (;;) {
    const now = Date.now();
    if (now !== before) return now;
  }
}

/** The host's time was read somewhere within the round trip of asking, so the quickest of a few tells most. */
export async function measureLead(
  ask: () => Promise<number>,
  ownTimeMs: () => number = fineClock(),
): Promise<ClockLead> {
  let best: ClockLead = { leadMs: 0, errorMs: Infinity };
  for (let count = 0; count < READING_COUNT; count++) {
    const askedMs = ownTimeMs();
    const saidMs = await ask();
    const errorMs = (ownTimeMs() - askedMs) / 2;
    if (errorMs < best.errorMs) best = { leadMs: saidMs - (askedMs + errorMs), errorMs };
  }
  return best;
}

function fineClock(): () => number {
  const originMs = timeOfDayMs() - performance.now();
  return () => originMs + performance.now();
}
