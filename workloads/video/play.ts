import type { JSHandle, Page } from "puppeteer-core";
import { protocolName } from "../../harness/lab/protocol.js";
import { isFair } from "../../harness/lab/tuning.js";
import { packagePath } from "../../harness/package-root.js";
import { type Levels, settingOf } from "../../harness/study/factor.js";
import type { Client, PageOptions } from "../../harness/trial/client.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import type { Transfer } from "../../harness/trial/workload.js";
import { accountOf } from "./account.js";
import { chunkLog } from "./chunk-log.js";
import { playableTracks } from "./codecs.js";
import { folderName, horizonS, MANIFEST_NAME, manifestOf, playbackS, presentationOf } from "./content.js";
import { dashjsScript } from "./dashjs.js";
import { dashjsSettings } from "./dashjs-settings.js";
import { chunkFactor } from "./ladder/factors.js";
import { loopS, TIMESCALE } from "./ladder/recipe.js";
import type { Player, PlayerOptions } from "./player/log.js";
import { videoRungs } from "./presentation.js";
import { videoFile } from "./record.js";
import { Adviser } from "./rules/adviser.js";
import { chooserOf } from "./rules/chooser.js";

declare const quicgap: { createPlayer(options: PlayerOptions): Player };

let pageScript: Promise<string> | undefined;

async function bundlePageScript(): Promise<string> {
  const esbuild = await import("esbuild");
  const entryPoints = [packagePath("workloads", "video", "player", "main.ts")];
  const { outputFiles } = await esbuild.build({
    entryPoints,
    bundle: true,
    globalName: "quicgap",
    write: false,
  });
  await esbuild.stop();
  return `${dashjsScript()}\n;${outputFiles[0]?.text}`;
}

/** The scripts come through the browser's remote control, so that the connection is cold at the manifest. */
async function loadPlayer(page: Page, options: PlayerOptions): Promise<JSHandle<Player>> {
  pageScript ??= bundlePageScript();
  await page.addScriptTag({ content: await pageScript });
  return page.evaluateHandle((inPage) => quicgap.createPlayer(inPage), options);
}

function loopOf(settings: Levels): PlayerOptions["loop"] {
  return manifestOf(settings)
    ? undefined
    : { lengthS: loopS(settingOf(settings, chunkFactor)), timescale: TIMESCALE };
}

export function pageOptionsOf(settings: Levels): PageOptions {
  return { largeMediaQuota: isFair(settings) };
}

export async function preparePlayback(
  trial: TrialContext,
  client: Client,
  contentFolder: string,
): Promise<Transfer> {
  const { settings, evidence } = trial;
  if (client.openPage === undefined) throw new Error(`${client.name} cannot open a page`);
  const presentation = presentationOf(settings, contentFolder);
  const baseUrl = `https://${trial.origins[0]?.hostname}/${folderName(settings)}/`;
  const [page, choose] = await Promise.all([
    client.openPage(trial, pageOptionsOf(settings)),
    chooserOf(trial),
  ]);
  const options: PlayerOptions = {
    manifestUrl: baseUrl + MANIFEST_NAME,
    settings: dashjsSettings(settings),
    types: playableTracks(presentation, client)
      .flatMap(({ rungs }) => rungs)
      .map(({ mimeType, codecs }) => `${mimeType}; codecs="${codecs}"`),
    asks: choose !== undefined,
    hasAudio: presentation.tracks.some(({ kind }) => kind === "audio"),
    playbackS: playbackS(settings),
    horizonS: horizonS(settings),
    loop: loopOf(settings),
  };
  evidence.add("player.json", `${JSON.stringify(options)}\n`);
  page.on("error", trial.fail);
  const player = await loadPlayer(page, options);
  const adviser = choose && new Adviser(choose, presentation, settings);

  return {
    async run() {
      let question = await player.evaluate((inPage) => inPage.proceed());
      while (question !== null) {
        const rungId = await adviser?.answer(question);
        question = await player.evaluate((inPage, id) => inPage.proceed(id), rungId);
      }
    },
    progress: () => player.evaluate((inPage) => inPage.progress()),
    async finish() {
      const log = await player.evaluate((inPage) => inPage.log());
      const requests = log.requests.map(({ response, ...request }) => ({
        ...request,
        response: response && { ...response, protocol: protocolName(response.protocol) },
      }));
      const saved = {
        ...log,
        requests,
        rungs: videoRungs(presentation, log.rungIds).map(({ id, bitrateBps }) => ({ id, bitrateBps })),
        playbackS: options.playbackS,
        decisions: adviser?.decisions ?? [],
      };
      videoFile.save(evidence, saved);
      evidence.add("chunks.csv", chunkLog(saved));
      adviser?.verify(requests);
      return accountOf(requests, presentation, baseUrl);
    },
  };
}
