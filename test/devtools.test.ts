import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import {
  deskAndPhone,
  flagsIn,
  forwardPort,
  PHONE_ADDRESS,
  startAt,
  startBrowser,
  studyAt,
} from "./other-browser.fixture.js";
import { newFolder, quicgap, readJson, trialsIn, until, withoutRoot } from "./quicgap.fixture.js";

const DOWNLOAD = "download --size 2MB";
const VIDEO = "video --duration 2s --chunk 1s --ladder 1+2+4mbit --abr bb";

function outcomes({ trials, stderr }) {
  expect(trials.length, stderr).toBeGreaterThan(0);
  return trials
    .map(
      ({ status, error, observedProtocol, witnesses }) =>
        error ?? `${status} ${observedProtocol} ${witnesses}`,
    )
    .sort();
}

const BOTH = ["ok h2 client,server", "ok h3 client,server"];

function smallSite() {
  const site = join(newFolder(), "site");
  mkdirSync(site);
  writeFileSync(join(site, "index.html"), '<!doctype html><script src="a.js"></script><h1>Hello</h1>');
  writeFileSync(join(site, "a.js"), "var a = 1;");
  return site;
}

describe.skipIf(withoutRoot)("a browser that was started elsewhere", () => {
  let desk, phone, first, second, withoutProfiles, unreachable, flags;

  async function browserWith(port, chosen) {
    const browser = await startBrowser(phone, port, chosen);
    onTestFinished(() => browser.end().catch(() => {}));
    return browser;
  }

  beforeAll(async () => {
    ({ desk, phone } = await deskAndPhone());
    first = await forwardPort(phone, 9001, 9221);
    second = await forwardPort(phone, 9002, 9222);
    withoutProfiles = await forwardPort(phone, 9003, 9221, "Target.createBrowserContext");
    unreachable = await studyAt(desk, `${VIDEO} --receiver ${first}`);
    [flags] = flagsIn(unreachable.stderr);
  });

  it("is named when it cannot be reached, with the flags to start it with", () => {
    expect(unreachable.status, unreachable.stderr).toBe(3);
    expect(unreachable.stderr).toContain(`no browser can be reached at ${first}`);
    expect(flags).toContain("--host-resolver-rules=MAP *.test 192.0.2.1");
  });

  it("is refused before any trial if it lacks one of them", async () => {
    await browserWith(
      9221,
      flags.filter((flag) => !flag.includes("force-quic")),
    );
    const { status, stderr, trials } = await studyAt(desk, `${DOWNLOAD} --receiver ${first}`);
    expect([status, trials]).toEqual([3, []]);
    expect(stderr).toContain(`the browser at ${first} was started without --origin-to-force-quic-on\n`);
  });

  it("downloads and plays over both protocols, with the receiver's metrics absent, and keeps its tabs", async () => {
    const browser = await browserWith(9221, flags);
    const ends = `--receiver ${first} --receiver-address ${PHONE_ADDRESS} --shape lan --link 20mbit --rtt 20ms`;
    const run = await studyAt(desk, `${DOWNLOAD} --rounds 1 --client curl,chromium ${ends}`);
    expect(outcomes(run)).toEqual(BOTH);
    for (const { metrics, absent } of run.trials) {
      expect(metrics.bodyBytes).toBe(2e6);
      expect(metrics.goodputMbps).toBeLessThan(20);
      expect(metrics.pingRttMs).toBeGreaterThan(19);
      for (const name of ["goodputMbps", "handshakeMs", "senderCpuS"])
        expect(metrics[name]).toBeGreaterThan(0);
      for (const name of ["receiverCpuS", "stackPackets", "socketDrops"])
        expect(absent[name]).toContain("a browser elsewhere");
    }
    expect(readJson(run.dir, "summary.json").unsupported).toHaveLength(2);
    const { environment, setup } = readJson(run.dir, "run.json");
    expect(JSON.stringify(setup.tuning)).not.toMatch(/of the receiver|client's UDP/);
    expect(environment.versions["Chromium elsewhere"]).toMatch(/Chrome\/\d+/);
    expect((await quicgap("report", run.dir)).status).toBe(0);
    expect(trialsIn(run.dir)).toEqual(run.trials);

    expect(outcomes(await studyAt(desk, `${VIDEO} --rounds 1 --receiver ${first}`))).toEqual(BOTH);
    expect(browser.tabs()).toEqual(["the user's own"]);
  });

  it("has a new connection in every trial where it cannot make a profile, as on Android, but loads no mirror", async () => {
    const browser = await browserWith(9221, flags);
    const run = await studyAt(desk, `${DOWNLOAD} --rounds 2 --receiver ${withoutProfiles}`);
    expect(outcomes(run)).toEqual([...BOTH, ...BOTH].sort());
    for (const { metrics } of run.trials) expect(metrics.handshakeMs).toBeGreaterThan(0);
    const web = await studyAt(desk, `web --site ${smallSite()} --protocol h2 --receiver ${withoutProfiles}`);
    expect([web.status, web.stderr]).toEqual([2, expect.stringContaining("cannot make a fresh profile")]);
    expect(browser.tabs()).toEqual(["the user's own"]);
  });

  it("loads a mirror over both protocols, with a second browser for HTTP/3", async () => {
    const words = `web --site ${smallSite()} --rounds 1 --receiver ${first} --receiver-h3 ${second}`;
    const [overTcp, overQuic] = flagsIn((await studyAt(desk, words)).stderr);
    await Promise.all([browserWith(9221, overTcp), browserWith(9222, overQuic)]);
    const run = await studyAt(desk, words);
    expect(outcomes(run)).toEqual(BOTH);
    for (const { metrics } of run.trials) expect(metrics.objectCount).toBeGreaterThanOrEqual(2);
  });

  it("is named when it goes away, and the run resumes with every finished trial", async () => {
    const browser = await browserWith(9221, flags);
    const dir = join(newFolder(), "run");
    const run = startAt(desk, `${DOWNLOAD} --rounds 3 --receiver ${first} --out ${dir}`);
    await until(() => trialsIn(dir).length > 0);
    await browser.end();
    const { status, stderr } = await run.done;
    expect([status, stderr]).toEqual([3, expect.stringContaining(`the browser at ${first} went away`)]);
    const finished = trialsIn(dir);

    await browserWith(9221, flags);
    const resumed = await startAt(desk, `resume ${dir}`).done;
    expect(outcomes({ ...resumed, trials: trialsIn(dir) })).toEqual([...BOTH, ...BOTH, ...BOTH].sort());
    expect(trialsIn(dir).slice(0, finished.length)).toEqual(finished);
  });
});
