import { cpSync } from "node:fs";
import { launchOutside, recorderLayer } from "../clients/chromium/outside.js";
import { ExplainedError, InputError, messageOf } from "../harness/errors.js";
import { claimMachine, LAB_LAYERS, prepareMachine } from "../harness/machine/prepare.js";
import { quoted } from "../harness/study/quoted.js";
import { missingLayers } from "../harness/toolbox/layer.js";
import { unlessAborted, within } from "../harness/waiting.js";
import { importFolder } from "../workloads/web/import/folder.js";
import { importHar } from "../workloads/web/import/har.js";
import type { Mirror } from "../workloads/web/mirror/mirror.js";
import { isMirror, readMirror } from "../workloads/web/mirror/store.js";
import { LoadFailure } from "../workloads/web/record/load-failure.js";
import { type Recording, record, writeRecording } from "../workloads/web/record/recording.js";
import type { SiteSource } from "./site-sources.js";
import { terminalProgress } from "./terminal-progress.js";

const MOST_VISITS = 3;
const SPARE_MS = 15_000;

export interface Mirroring {
  readonly timeoutMs: number;
  readonly isInsecure: boolean;
  readonly stop: AbortSignal;
}

async function prepareRecorder(stop: AbortSignal): Promise<void> {
  if (missingLayers([...LAB_LAYERS, recorderLayer]).length === 0) return;
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine([recorderLayer], terminalProgress, stop);
}

async function recordLive(
  url: URL,
  shownAs: string,
  { timeoutMs, isInsecure, stop }: Mirroring,
): Promise<Recording> {
  await using chromium = await launchOutside(url, isInsecure, stop);
  try {
    const recording = unlessAborted(record(chromium.browser, url, timeoutMs), chromium.signal);
    return await within(recording, MOST_VISITS * timeoutMs + SPARE_MS, "chromium stopped answering");
  } catch (error) {
    stop.throwIfAborted();
    // A page can crash or hang a browser, which is no reason to give up a list.
    throw error instanceof ExplainedError ? error : new LoadFailure(shownAs, messageOf(error));
  }
}

export async function mirrorSource(source: SiteSource, into: string, mirroring: Mirroring): Promise<Mirror> {
  const { shownAs } = source;
  if (source.kind === "url") {
    await prepareRecorder(mirroring.stop);
    return terminalProgress.step(`Recording ${quoted(shownAs)}`, async () =>
      writeRecording(await recordLive(source.url, shownAs, mirroring), into),
    );
  }
  if (source.kind === "list") throw new InputError(`${quoted(shownAs)} is a list within a list`);
  if (source.kind === "har") return importHar(source.path, shownAs, into);
  if (!isMirror(source.path)) return importFolder(source.path, shownAs, into);
  const { mirror } = readMirror(source.path);
  cpSync(source.path, into, { recursive: true, dereference: true });
  return mirror;
}
