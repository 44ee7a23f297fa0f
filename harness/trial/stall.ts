export const STALL_LIMIT_MS = 30_000;
const CHECK_INTERVAL_MS = 2000;

/** Calls `onStall` when `progress` has not grown for the limit. One that never answers has not grown. */
export function watchForStall(progress: () => Promise<number>, onStall: () => void): Disposable {
  let best = 0;
  const deadline = setTimeout(onStall, STALL_LIMIT_MS);
  let watching = true;
  const check = setInterval(async () => {
    const now = await progress().catch(() => best);
    if (watching && now > best) {
      best = now;
      deadline.refresh();
    }
  }, CHECK_INTERVAL_MS);
  return {
    [Symbol.dispose](): void {
      watching = false;
      clearTimeout(deadline);
      clearInterval(check);
    },
  };
}
