// This folder runs in the page, after dash.js.
import type * as library from "dashjs";
import { type Deferred, deferred } from "../../../harness/deferred.js";
import type { Player, PlayerOptions, Question } from "./log.js";
import { bufferAheadS, type Playback, watchPlayback } from "./playback.js";
import { watchRequests } from "./requests.js";
import { gateOnRule } from "./rule-gate.js";
import { ensureStreamEnd } from "./stream-end.js";

declare const dashjs: typeof library;

/** dash.js passes over a setting that it does not know, so each is read back. */
function apply(player: library.MediaPlayerClass, settings: PlayerOptions["settings"]): void {
  for (const [name, value] of settings) {
    const keys = name.split(".");
    player.updateSettings(keys.reduceRight((inner, key) => ({ [key]: inner }), value) as object);
    const taken = keys.reduce<unknown>((outer, key) => Reflect.get(Object(outer), key), player.getSettings());
    if (taken !== value) throw new Error(`dash.js did not take its setting ${name}`);
  }
}

function createVideo(): HTMLVideoElement {
  const video = document.body.appendChild(document.createElement("video"));
  // No browser starts sound unasked.
  video.muted = true;
  // The same for every resolution, so that no rule is held back by a small window and none pays for a large one.
  [video.width, video.height] = [640, 360];
  return video;
}

/** Gets as far as the first manifest request, which waits for `proceed`. */
export function createPlayer(options: PlayerOptions): Player {
  const lacking = options.types.find((type) => !MediaSource.isTypeSupported(type));
  if (lacking !== undefined) throw new Error(`the browser cannot play ${lacking}`);

  const video = createVideo();
  const player = dashjs.MediaPlayer().create();
  const [started, over] = [deferred<number>(), deferred<Playback>()];
  const traffic = watchRequests(player, options, { video, started: started.promise, fail: over.reject });
  let question = deferred<Question>();
  let answer: Deferred<string | undefined> | undefined;
  let [toldCount, quotaCount, arrivalCount] = [0, 0, 0];

  const ask = async (startS: number, rungIds: string[]): Promise<string | undefined> => {
    await traffic.settled();
    const requests = traffic.requests.slice(toldCount).filter(({ chunk }) => chunk?.track === "video");
    toldCount = traffic.requests.length;
    answer = deferred();
    question.resolve({ startS, bufferS: bufferAheadS(video), rungIds, requests });
    return answer.promise;
  };
  if (options.asks) gateOnRule(player, ask, over.reject);
  ensureStreamEnd(player);
  player.on("error", ({ error }: { error?: unknown }) =>
    over.reject(new Error(`dash.js gave up: ${Reflect.get(Object(error), "message") ?? error}`)),
  );
  player.on("quotaExceeded", () => quotaCount++);
  player.on("fragmentLoadingProgress", () => arrivalCount++);
  apply(player, options.settings);
  player.initialize(video, options.manifestUrl, true);

  return {
    proceed(rungId) {
      if (answer === undefined) {
        const zeroMs = performance.now();
        started.resolve(zeroMs);
        watchPlayback(video, options, () => performance.now() - zeroMs).then(over.resolve, over.reject);
      }
      question = deferred();
      answer?.resolve(rungId);
      return Promise.race([over.promise.then(() => null), question.promise]);
    },
    progress: () => arrivalCount + video.currentTime,
    async log() {
      const playback = await over.promise;
      video.pause();
      const rungIds = player.getRepresentationsByType("video").map(({ id }) => String(id));
      const requests = traffic.requests.filter(({ requestMs }) => requestMs < playback.endMs);
      await traffic.settled();
      return {
        startMs: performance.timeOrigin + (await started.promise),
        ...playback,
        requests,
        rungIds,
        quotaCount,
      };
    },
  };
}
