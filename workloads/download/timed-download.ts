import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { rivalsFactor } from "../../harness/fairness/factors.js";
import { FASTEST_BPS } from "../../harness/lab/bucket.js";
import { bytesIn, linkOf } from "../../harness/lab/link.js";
import { type Levels, optionalSettingOf, settingOf } from "../../harness/study/factor.js";
import { timeAt } from "../../harness/trial/clocks.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import { durationLimitFactor } from "./factors.js";
import type { Download } from "./record.js";
import { requireRightBytes, startSink } from "./sink.js";

/** All zeros, and no disk: more than the link can carry in the time. */
export const ENDLESS_FILE = "endless.bin";
/** The transfer goes on for a moment after its time, and a shaper's burst beats its rate. */
const SPARE_MS = 20_000;
const SPARE_BYTES = 100e6;

export function endlessBytes(settings: Levels): number {
  const { isUnshaped, peakBps } = linkOf(settings);
  return (
    SPARE_BYTES +
    bytesIn(isUnshaped ? FASTEST_BPS : peakBps, settingOf(settings, durationLimitFactor) + SPARE_MS)
  );
}

export async function makeEndlessFile(settings: Levels, contentFolder: string): Promise<void> {
  await writeFile(join(contentFolder, ENDLESS_FILE), "");
  await truncate(join(contentFolder, ENDLESS_FILE), endlessBytes(settings));
}

/** Counts what the client has saved when the time since its first packet is up. */
export async function timedDownload(
  trial: TrialContext,
  name: string,
  start: () => Promise<unknown>,
  contentFolder: string,
  checkedBytes: number,
): Promise<Download> {
  const original = { contentFolder, path: "/dev/zero", checkedBytes };
  const rivalCount = optionalSettingOf(trial.settings, rivalsFactor);
  const followsEach = rivalCount !== undefined;
  const [sink, wire] = await Promise.all([
    startSink(trial, Number.MAX_SAFE_INTEGER, original, { followsEach }),
    trial.watchWire(),
  ]);
  const countToTheEnd = async (): Promise<void> => {
    const endMs = (await wire.startMs()) + settingOf(trial.settings, durationLimitFactor);
    await sleep(Math.max(0, endMs - timeAt(trial, "receiver")), undefined, { ref: false });
    if ((await sink.stop()) === 0) throw new Error(`${name} had saved nothing when the time was up`);
  };
  const early = (): never => {
    throw new Error(`${name} ended its download before the time was up`);
  };
  return {
    run: () => Promise.race([countToTheEnd(), start().then(early)]),
    arrivedBytes: async () => sink.arrivedBytes(),
    async record() {
      trial.excuseEndings();
      // At the end of its file a server breaks off and logs the response, which over QUIC nothing else makes it do.
      await truncate(join(contentFolder, ENDLESS_FILE), 0);
      await trial.lab.realNetwork?.updateContent();
      await requireRightBytes(sink, name);
      const watched = { startMs: await wire.startMs(), connectionCount: trial.origins.length };
      const shares = followsEach && { rivalCount, arrivalsOfEach: sink.arrivalsOfEach(trial.origins.length) };
      return { flows: [], watched, arrivals: sink.arrivals, ...shares };
    },
  };
}
