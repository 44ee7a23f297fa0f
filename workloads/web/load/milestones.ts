/** The moments of a load that the page itself reports. Times are milliseconds since 1970. */
export interface Milestones {
  readonly url: string;
  readonly navigationMs: number;
  readonly requestMs: number;
  readonly firstByteMs: number;
  readonly domContentLoadedMs: number;
  readonly loadMs: number;
  readonly firstPaintMs?: number;
  readonly largestPaintMs?: number;
}

/** Runs in the page after its load event, so it may use nothing of this file. */
export async function readMilestones(): Promise<Milestones> {
  const PAINT_LIMIT_MS = 500;
  const at = (ms: number): number => performance.timeOrigin + ms;
  const firstPaint = (): PerformanceEntry | undefined =>
    performance.getEntriesByName("first-contentful-paint")[0];
  const frame = (): Promise<unknown> =>
    new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 100);
    });
  // What arrived last is painted only after the load event, and reported a frame after that.
  const limitMs = performance.now() + PAINT_LIMIT_MS;
  for (let count = 0; count < 3 || (firstPaint() === undefined && performance.now() < limitMs); count++)
    await frame();

  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "largest-contentful-paint", buffered: true });
  const [first, largest] = [firstPaint(), observer.takeRecords().at(-1)];
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation === undefined || navigation.loadEventStart === 0)
    throw new Error("the page stopped loading without a load event");
  return {
    url: navigation.name,
    navigationMs: at(0),
    requestMs: at(navigation.requestStart),
    firstByteMs: at(navigation.responseStart),
    domContentLoadedMs: at(navigation.domContentLoadedEventStart),
    loadMs: at(navigation.loadEventStart),
    firstPaintMs: first && at(first.startTime),
    largestPaintMs: largest && at(largest.startTime),
  };
}
