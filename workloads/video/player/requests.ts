import type { FragmentRequest, MediaPlayerClass, Representation } from "dashjs";
import type { PlayerOptions, Request } from "./log.js";
import { bufferAheadS } from "./playback.js";
import { delayFragment } from "./timestamps.js";

/** One of dash.js's inner events, which it hands to any listener. */
const APPENDED = "bytesAppendedEndFragment";
/** Keeps rounding from putting a lap's first chunk into the lap before. */
const NUDGE_S = 0.001;

export interface RequestLog {
  readonly requests: readonly Request[];
  /** Resolves once every request that has been answered has its timings. */
  settled(): Promise<unknown>;
}

/** dash.js's declaration lacks a field. */
type Fragment = FragmentRequest & { readonly representation: Representation };

interface Scene {
  readonly video: HTMLVideoElement;
  /** Gives the moment of the start, on the page's clock. Every request waits for it. */
  readonly started: Promise<number>;
  fail(reason: Error): void;
}

/** The browser's own account of each request. dash.js empties the shared list of them, so this keeps its own. */
function watchTimings(): (url: string) => Promise<PerformanceResourceTiming> {
  const seen = new Map<string, PerformanceEntry>();
  const waiting = new Map<string, (entry: PerformanceEntry) => void>();
  const take = (entries: PerformanceEntryList): void => {
    for (const entry of entries) {
      seen.set(entry.name, entry);
      waiting.get(entry.name)?.(entry);
    }
  };
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  observer.observe({ type: "resource" });
  return async (url) => {
    take(observer.takeRecords());
    return (seen.get(url) ??
      (await new Promise<PerformanceEntry>((resolve) =>
        waiting.set(url, resolve),
      ))) as PerformanceResourceTiming;
  };
}

function chunkOf({ type, mediaType, representation, startTime, duration }: Fragment): Request["chunk"] {
  // dash.js calls an index a media segment too, but one without a time.
  if (type !== "MediaSegment" || !Number.isFinite(startTime)) return undefined;
  return { track: mediaType, rungId: String(representation.id), startS: startTime, durationS: duration };
}

export function watchRequests(player: MediaPlayerClass, options: PlayerOptions, scene: Scene): RequestLog {
  const { video, started } = scene;
  const requests: Request[] = [];
  const byUrl = new Map<string, Request>();
  const timingOf = watchTimings();
  const timings: Promise<void>[] = [];

  player.addRequestInterceptor(async (asked) => {
    const zeroMs = await started;
    const chunk = chunkOf(Reflect.get(Object(asked.customData), "request"));
    if (chunk && chunk.startS >= options.horizonS) return new Promise(() => {});
    // The server's log can then be matched with this one, through retries and byte ranges.
    const url = new URL(asked.url);
    url.search += `${url.search && "&"}request=${requests.length}`;
    url.hash = "";
    asked.url = url.href;
    const request: Request = {
      url: url.href,
      range: asked.headers?.Range?.replace("bytes=", ""),
      requestMs: performance.now() - zeroMs,
      bufferS: bufferAheadS(video),
      chunk,
    };
    requests.push(request);
    byUrl.set(request.url, request);
    return asked;
  });

  player.addResponseInterceptor(async (answer) => {
    const { status = 0, data } = answer;
    const request = byUrl.get(answer.request.url);
    if (request === undefined || status === 0) return answer;
    if (status >= 300) scene.fail(new Error(`the server answered ${request.url} with status ${status}`));
    const bodyBytes = data instanceof ArrayBuffer ? data.byteLength : undefined;
    const zeroMs = await started;
    timings.push(
      timingOf(request.url).then((timing) => {
        request.response = {
          status,
          bodyBytes: bodyBytes ?? timing.encodedBodySize,
          protocol: timing.nextHopProtocol,
          firstByteMs: timing.responseStart - zeroMs,
          lastByteMs: timing.responseEnd - zeroMs,
        };
      }),
    );
    const { loop } = options;
    if (loop && request.chunk && data instanceof ArrayBuffer) {
      const laps = Math.floor((request.chunk.startS + NUDGE_S) / loop.lengthS);
      delayFragment(data, Math.round(laps * loop.lengthS * loop.timescale));
    }
    return answer;
  });

  player.on(APPENDED, async (event: unknown) => {
    const { mediaType, startTime, representationId } = event as Record<string, unknown>;
    const [timeMs, positionS] = [performance.now(), video.currentTime];
    const request = requests.findLast(
      ({ chunk }) =>
        chunk !== undefined &&
        chunk.track === mediaType &&
        chunk.startS === startTime &&
        chunk.rungId === String(representationId),
    );
    if (request) request.appended ??= { timeMs: timeMs - (await started), positionS };
  });

  return { requests, settled: () => Promise.all(timings) };
}
