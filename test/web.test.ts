import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { launchOutside } from "../clients/chromium/outside.js";
import { screenshotOptions, VIEWPORT } from "../workloads/web/load/load.js";
import { pinClockAndRandomness } from "../workloads/web/pinning.js";
import { startLiveSite } from "./live-site.fixture.js";
import { newFolder, quicgap, readJson, study } from "./quicgap.fixture.js";

async function web(words, ...more) {
  const run = await study(0, `web ${words}`, ...more);
  const trials = run.trials.map((trial) => {
    expect(trial.witnesses).toEqual(["client", "server"]);
    if (trial.factors.discovery === "known") expect(trial.observedProtocol).toBe(trial.factors.protocol);
    return { ...trial, raw: (name) => join(run.dir, "raw", trial.id, name) };
  });
  return { ...run, trials };
}

function folderOf(files) {
  const folder = newFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

function harOf(entries) {
  const entry = ([url, type, text, headers = {}, status = 200]) => ({
    startedDateTime: "2020-01-01T00:00:00.000Z",
    request: { method: "GET", url, headers: [] },
    response: {
      status,
      headers: Object.entries({ "content-type": type, ...headers }).map(([name, value]) => ({ name, value })),
      content: { mimeType: type, size: text.length, text },
    },
  });
  return join(
    folderOf({ "a.har": JSON.stringify({ log: { version: "1.2", entries: entries.map(entry) } }) }),
    "a.har",
  );
}

const loads = (url) => `document.head.appendChild(document.createElement("script")).src = ${url};`;

test("a chain of five dependent resources takes five more round trips", async () => {
  const links = [1, 2, 3, 4, 5].map((number) => [
    `${number}.js`,
    number < 5 ? loads(`"${number + 1}.js"`) : ";",
  ]);
  const chain = folderOf({
    "index.html": '<!doctype html><p>a</p><script src="1.js"></script>',
    ...Object.fromEntries(links),
  });
  const flat = folderOf({ "index.html": "<!doctype html><p>a</p>" });
  // The browser's own work on five scripts takes up to 100 ms, which must stay well under half a round trip.
  const rttMs = 400;
  const { trials } = await web(
    `--link 100mbit --rtt ${rttMs}ms --rounds 2 --site`,
    `chain=${chain},flat=${flat}`,
  );
  for (const protocol of ["h2", "h3"]) {
    const of = (site) =>
      trials.filter(({ factors }) => factors.site === site && factors.protocol === protocol);
    const trips = (metric, site) => Math.min(...of(site).map(({ metrics }) => metrics[metric])) / rttMs;
    expect(trips("pltMs", "chain") - trips("pltMs", "flat"), protocol).toBeCloseTo(5, 0);
    expect(trips("ttfbMs", "flat"), protocol).toBeCloseTo(1, 1);
    for (const { metrics } of of("chain")) {
      expect(metrics).toMatchObject({ objectCount: 6, missingObjectCount: 0, connectionCount: 1 });
      expect(metrics.cdtMs).toBeLessThan(metrics.pltMs);
    }
  }
});

test("both browsers get plain, odd-ported and cache-busted objects over the protocol, and count what is missing", async () => {
  const script = "text/javascript";
  const site = harOf([
    ["http://a.test/start", "text/html", "", { location: "http://www.a.test/" }, 302],
    [
      "http://www.a.test/",
      "text/html",
      `<!doctype html><p>a</p><script src="http://b.test:8080/port.js"></script><script src="https://c.test:8443/tls.js"></script>
<script src="/q.js?t=999&id=2"></script><script src="/gone.js"></script><script src="https://elsewhere.test/x.js"></script>`,
    ],
    ["http://b.test:8080/port.js", script, ";"],
    ["https://c.test:8443/tls.js", script, ";"],
    ["http://www.a.test/q.js?t=1&id=1", script, loads('"/wrong.js"')],
    ["http://www.a.test/q.js?t=2&id=2", script, loads('"/" + Math.floor(Date.now() / 1000) + ".js"')],
    [`http://www.a.test/${Date.UTC(2020, 0, 1) / 1000}.js`, script, ";"],
  ]);
  const { trials } = await web("--client chromium,firefox --rounds 1 --site", site);
  expect(trials).toHaveLength(4);
  for (const { metrics, raw, factors } of trials) {
    const { objects } = readJson(raw("load.json"));
    expect(
      objects
        .filter(({ state }) => state === "missing")
        .map(({ url }) => url)
        .sort(),
    ).toEqual(["https://elsewhere.test/x.js", "https://www.a.test/gone.js"]);
    expect(metrics).toMatchObject({ objectCount: 6, missingObjectCount: 2 });
    expect(metrics.fcpMs).toBeGreaterThan(metrics.ttfbMs);
    if (factors.client !== "chromium") continue;
    const { entries } = readJson(raw("page.har")).log;
    expect(entries.find(({ request }) => request.url.endsWith("tls.js")).response.httpVersion).toBe(
      factors.protocol,
    );
  }
});

test("a load runs from the first document to the first load event, wherever scripts lead", async () => {
  const hidden = { "referrer-policy": "no-referrer" };
  const site = harOf([
    [
      "https://a.test/",
      "text/html",
      '<script src="1.js"></script><script>location.replace("https://b.test/")</script>',
      hidden,
    ],
    ["https://a.test/1.js", "text/javascript", ";"],
    [
      "https://b.test/",
      "text/html",
      `<meta http-equiv="refresh" content="0; url=/gone"><p>b</p><img src="/no.png"><script>var URL = 1</script>`,
    ],
    ["https://b.test/no.png", "text/html", "x".repeat(300e3), {}, 404],
  ]);
  const { trials } = await web(
    "--client chromium,firefox --protocol h3 --link 20mbit --rtt 100ms --rounds 1 --site",
    site,
  );
  expect(trials).toHaveLength(2);
  for (const { metrics } of trials) {
    // Two handshakes and four requests, one after another.
    expect(metrics.pltMs).toBeGreaterThan(600);
    expect(metrics.missingObjectCount).toBe(0);
  }
});

test("a page that reloads for ever fails its trial", async () => {
  const site = harOf([["https://a.test/", "text/html", "<script>location.reload()</script>"]]);
  const { trials } = await study(1, "web --protocol h2 --rounds 1 --site", site);
  expect(trials[0].error).toMatch(/went on reloading/);
});

async function liveScreenshot(url) {
  await using chromium = await launchOutside(new URL(url), false, new AbortController().signal);
  const page = await chromium.browser.newPage();
  await page.setViewport(VIEWPORT);
  await page.evaluateOnNewDocument(pinClockAndRandomness, 0);
  await page.goto(url);
  return Buffer.from(await page.screenshot(screenshotOptions(true)));
}

test("a recorded site of three origins replays with no missing object and the same screenshot", async () => {
  vi.stubEnv("XDG_DATA_HOME", newFolder());
  let screenshot;
  {
    await using live = await startLiveSite();
    expect(await quicgap("site add --name recorded", live.url)).toMatchObject({ status: 0 });
    screenshot = await liveScreenshot(live.url);
  }
  const { trials } = await web("--site recorded --rounds 1");
  expect(trials).toHaveLength(2);
  for (const { metrics, raw } of trials) {
    const origins = readJson(raw("load.json")).objects.map(({ url }) => new URL(url).origin);
    expect(new Set(origins).size).toBe(3);
    expect(metrics).toMatchObject({ objectCount: 11, missingObjectCount: 0 });
    expect(readFileSync(raw("screenshot.jpg")).equals(screenshot)).toBe(true);
  }
});

const THREE_ORIGINS = [
  [
    "https://a.test/",
    "text/html",
    '<!doctype html><p>a</p><script src="https://b.test/fresh.js"></script><script src="https://c.test/stale.js"></script>',
    { "cache-control": "no-store" },
  ],
  ["https://b.test/fresh.js", "text/javascript", "/* kept */", { "cache-control": "max-age=600" }],
  [
    "https://c.test/stale.js",
    "text/javascript",
    loads('"https://a.test/late.js"'),
    { "cache-control": "no-cache", etag: '"1"' },
  ],
  ["https://a.test/late.js", "text/javascript", `/*${"x".repeat(1000)}*/`, { "cache-control": "no-store" }],
];

test("origins have a connection each, or share one", async () => {
  const { trials } = await web("--connections per-origin,shared --rounds 1 --site", harOf(THREE_ORIGINS));
  expect(trials).toHaveLength(4);
  for (const { factors, metrics } of trials)
    expect(metrics.connectionCount).toBe(factors.connections === "shared" ? 1 : 3);
});

test("a repeat visit has the cache, on new connections", async () => {
  const { trials } = await web("--visit repeat --rtt 50ms --rounds 1 --site", harOf(THREE_ORIGINS));
  expect(trials).toHaveLength(2);
  for (const { metrics, raw } of trials) {
    const bodyBytes = THREE_ORIGINS[0][2].length + THREE_ORIGINS[3][2].length;
    expect(metrics).toMatchObject({ objectCount: 4, cachedObjectCount: 1, bodyBytes });
    expect(readJson(raw("load.json")).requestMs).toBeGreaterThan(50);
  }
});

test("by Alt-Svc a first visit starts on HTTP/2, and a repeat visit on HTTP/3", async () => {
  const { trials } = await web(
    "--discovery alt-svc --visit first,repeat --rtt 20ms --rounds 1 --site",
    harOf(THREE_ORIGINS),
  );
  expect(trials).toHaveLength(4);
  for (const { factors, metrics, raw } of trials) {
    const isLearnt = factors.protocol === "h3" && factors.visit === "repeat";
    expect(readJson(raw("load.json")).objects[0].protocol).toBe(isLearnt ? "h3" : "h2");
    if (isLearnt || factors.protocol === "h2") expect(metrics.h3BytesPercent).toBe(isLearnt ? 100 : 0);
  }
});

test("Firefox keeps what it learnt of HTTP/3 between its visits", async () => {
  const { trials } = await web(
    "--client firefox --protocol h3 --discovery alt-svc --visit repeat --rounds 1 --site",
    harOf(THREE_ORIGINS),
  );
  expect(trials[0].metrics.h3BytesPercent).toBe(100);
});

test("the sample's sites load whole, and the report shows each", async () => {
  const { trials, dir, stdout } = await web("--rounds 1");
  expect(trials).toHaveLength(10);
  const report = readFileSync(join(dir, "report.html"), "utf8");
  for (const { factors, metrics } of trials) {
    const other = trials.find(
      (each) => each.factors.page === factors.page && each.factors.protocol !== factors.protocol,
    );
    expect(metrics).toMatchObject({
      missingObjectCount: 0,
      objectCount: other.metrics.objectCount,
      bodyBytes: other.metrics.bodyBytes,
    });
    expect(report).toContain(factors.page);
  }
  expect(report.match(/data:image\/jpeg/g).length).toBeGreaterThanOrEqual(5);
  expect(stdout).toMatch(/synthetic/);
});
