import { symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { processTree } from "../bench/process-tree.js";
import { cachePath } from "../harness/toolbox/cache.js";
import { caughtMidway, expectOnlyFailures, named, titled } from "./interruption.fixture.js";
import { newFolder, QUICGAP, startProgram, trialsIn, until } from "./quicgap.fixture.js";
import { FETCH, stack } from "./scripts.fixture.js";

/** The machine's lock belongs to a network namespace. Without root, the runs take turns. */
const APART = process.getuid?.() === 0 ? ["unshare", "--net"] : [];

/** With a cache of its own but for the toolbox, since a run clears away the files that another serves. */
function startApart(words, ...more) {
  const [home, layers] = [newFolder(), cachePath("layers")];
  symlinkSync(layers, join(home, basename(layers)));
  const env = { ...process.env, QUICGAP_HOME: home };
  return startProgram([...APART, ...QUICGAP, ...words.split(" "), ...more], { env });
}

function startDownload(words, ...more) {
  const dir = join(newFolder(), "run");
  return { dir, run: startApart(`download --protocol h2 --rounds 1 ${words}`, ...more, "--out", dir) };
}

let hungScript;
let lostService;
let hungClient;
let outage;

// Each run idles for 30 s or more, so the next starts as soon as it has come to that.
beforeAll(async () => {
  const clients = [
    stack("hangs", { "run-client.sh": "echo waiting for ever; sleep 600" }),
    stack("works", { "run-client.sh": FETCH }),
  ];
  hungScript = startDownload("--size 1MB --compare client --client", clients.join());
  await until(() => named("sleep")(processTree(hungScript.run.pid)));

  lostService = await caughtMidway({ client: "chromium", begin: startApart });
  process.kill(titled("network.mojom.NetworkService")(lostService.tree).pid, "SIGKILL");

  hungClient = await caughtMidway({ begin: startApart });
  process.kill(named("curl")(hungClient.tree).pid, "SIGSTOP");

  // Last, since it is the one that is timed: the others have ended when its link comes back.
  const trace = join(newFolder(), "trace.csv");
  writeFileSync(trace, "time (s),rate (Mbit/s),rtt (ms)\n0,8,40\n1,0,40\n36,8,40\n100,8,40\n");
  outage = startDownload("--size 1.5MB --trace-offset 0s --link", trace);
});

test("a script that hangs fails its own cell", async () => {
  expect((await hungScript.run.done).status).toBe(1);
  expect(
    Object.fromEntries(trialsIn(hungScript.dir).map(({ factors, error }) => [factors.client, error])),
  ).toEqual({
    hangs: expect.stringMatching(/made no progress for 30 s; .* last said: waiting for ever$/),
    works: null,
  });
});

test("SIGKILL of a browser's network service fails that trial alone", () =>
  expectOnlyFailures(lostService, [null, expect.stringMatching(/chromium|nginx/), null, null]));

test("a hung client fails its own trial, and the run goes on", () =>
  expectOnlyFailures(hungClient, [null, "curl made no progress for 30 s", null, null]));

test("an outage longer than the limit for a stall delays a trial and does not fail it", async () => {
  const { status, stderr } = await outage.run.done;
  expect(status, stderr).toBe(0);
  const [{ metrics }] = trialsIn(outage.dir);
  // A megabyte a second on each side of 35 s without any.
  expect(metrics.durationMs).toBeGreaterThan(36_500);
  expect(metrics.durationMs).toBeLessThan(39_000);
  expect(metrics.handshakeMs).toBeGreaterThan(80);
});
