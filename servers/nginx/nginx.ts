import { aesEnvironment, askOpenSsl } from "../../harness/lab/aes.js";
import { lineReader } from "../../harness/process.js";
import { buildVersion } from "../../harness/study/input-program.js";
import { baseLayer, compilersLayer, type Layer } from "../../harness/toolbox/layer.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import type { Server } from "../../harness/trial/server.js";
import { versionText } from "../../harness/trial/version.js";
import { sampledLog, wholeLog } from "./access-log.js";
import { FOLDER, folderSetup, type Setup } from "./configuration.js";
import { customized, snippetFailure } from "./customize.js";
import { disclose } from "./disclose.js";
import { factors, limits } from "./factors.js";
import { binaryFactor, unsupported, versionOf } from "./own-build.js";
import { isProxy, NO_PROXIED_REPLAY } from "./proxy.js";
import { reload, reloadable } from "./reload.js";
import { replaySetup } from "./replay-setup.js";
import { startedWorkers, workerCount, workersFactor, workersFile } from "./workers.js";

export const BINARY = "/opt/nginx/sbin/nginx";

export const layer: Layer = {
  name: "nginx",
  title: "nginx with HTTP/3, from source",
  parent: baseLayer,
  builtWith: compilersLayer,
  diskBytes: 20e6,
};

/** Gives the text of `nginx.conf`. */
async function writeSetup(
  { places, settings, evidence, serving }: TrialContext,
  setup: Setup,
): Promise<string> {
  const { host } = places.server;
  const main = customized(settings, setup.saved["nginx.conf"] ?? "").text;
  for (const [name, text] of Object.entries({ ...setup.saved, "nginx.conf": main })) {
    evidence.add(name, text);
    await host.writeFile(`${FOLDER}/${name}`, text);
  }
  for (const [path, text] of setup.unsaved) await host.writeFile(path, text);
  if (serving.uploadFolder !== undefined) await host.makeFolder(serving.uploadFolder);
  return main;
}

/** It is the toolbox's in every cell, so that only the proxy differs between them. */
async function startOrigin({ places }: TrialContext, contentFolder: string): Promise<void> {
  const started = places.server.host.start({
    name: "nginx-origin",
    account: places.server.end,
    layer,
    argv: [BINARY, "-e", "stderr", "-c", `${FOLDER}/nginx-origin.conf`],
    mounts: { "/content": contentFolder },
  });
  await startedWorkers(lineReader("the origin", started, started.stderr), 1);
}

export const nginx: Server = {
  name: "nginx",
  help: "nginx with its own QUIC stack, one worker by default",
  factors,
  limits,
  replays: true,
  takesUploads: true,
  tellsNamesApart: true,
  // Its QUIC runs on OpenSSL through a layer of its own, which has no 0-RTT.
  earlyData: ["h1", "h2"],
  protocols: ["h1", "h2", "h3"],
  shareable: ["access.log.not-kept", "nginx-origin.conf", "nginx-origin.log"],
  unsupported,
  layer: (settings) => (binaryFactor.isOwn(settings) && !isProxy(settings) ? baseLayer : layer),
  async versions(settings, host) {
    const build = binaryFactor.buildIn(settings);
    if (build) return buildVersion(build.facts.product, build, versionOf(build.facts));
    const text = await versionText(host, layer, [BINARY, "-V"]);
    return { nginx: `${/nginx\/(\S+)/.exec(text)?.[1]} (${/OpenSSL \S+/.exec(text)?.[0]})` };
  },
  disclose,
  async start(trial, contentFolder, replay) {
    const { settings, origins, evidence, serving } = trial;
    const { host, end } = trial.places.server;
    if (replay && isProxy(settings)) throw new Error(NO_PROXIED_REPLAY);
    const setup = replay ? replaySetup(settings, origins, replay) : folderSetup(settings, origins, serving);
    const configuration = await writeSetup(trial, setup);
    await askOpenSsl(trial, end, layer);
    if (isProxy(settings)) await startOrigin(trial, contentFolder);
    const build = binaryFactor.buildIn(settings);
    const argv = [build?.path ?? BINARY, "-e", "stderr", "-c", `${FOLDER}/nginx.conf`];
    const started = host.start({
      name: "nginx",
      account: end,
      layer: build ? "machine" : layer,
      argv: replay?.isRevisited ? reloadable(argv) : argv,
      env: aesEnvironment(settings),
      mounts: { "/content": contentFolder },
    });
    // Before it ends, since the first reason for a trial's failure is the one that is kept.
    started.stderr.on("data", () => {
      const failure = snippetFailure(settings, configuration, started.log());
      if (failure) trial.fail(failure);
    });
    const nextLine = lineReader("nginx", started, started.stderr);
    const workers = await startedWorkers(nextLine, workerCount(settings));
    if (workersFactor.name in settings) workersFile.save(evidence, workers);

    const log = serving.requests === undefined ? wholeLog : sampledLog;
    return {
      async hangUp() {
        if (!replay?.isRevisited) throw new Error("nginx was not started for a second visit");
        await reload(started, nextLine, workers.length);
      },
      served: log(host, `${FOLDER}/access.log`, evidence),
    };
  },
};
