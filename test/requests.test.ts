import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { countOf } from "../workloads/requests/histogram.js";
import { quicgap, readJson, study, trialsIn } from "./quicgap.fixture.js";

const RTT_MS = 20;

function requests(words) {
  return study(0, `requests --rounds 1 ${words}`);
}

function recordOf({ dir }, { id }) {
  return readJson(dir, "raw", id, "requests.json");
}

test("each protocol makes each kind of connection, and a first response takes its round trips", async () => {
  const run = await requests(
    `--protocol h1,h2,h3 --handshake new,resumed,0rtt --connections 2 --requests 7 --per-connection 2 --size 1B --rtt ${RTT_MS}ms`,
  );
  expect(run.trials).toHaveLength(8);
  expect(readJson(run.dir, "summary.json").unsupported).toMatchObject([
    { reason: "nginx takes no 0-RTT requests over HTTP/3" },
  ]);
  for (const trial of run.trials) {
    const { protocol, handshake } = trial.factors;
    expect(trial).toMatchObject({ observedProtocol: protocol, witnesses: ["client", "server"] });
    expect(trial.metrics.bodyBytes).toBe(7);
    // Four requests in one place and three in the other.
    expect(countOf(recordOf(run, trial).handshake)).toBe(4);
    const trips = (protocol === "h3" ? 2 : 3) - (handshake === "0rtt" ? 1 : 0);
    expect(trial.metrics.firstResponseMs).toBeGreaterThan(0.99 * trips * RTT_MS);
  }
});

test("the other servers take 0-RTT streams, on more connections at once than Caddy accepts", async () => {
  const run = await requests(
    "--server caddy,ngtcp2,quiche --protocol h3 --handshake 0rtt --connections 144 --streams 2 --requests 576 --per-connection 3 --size 3kB",
  );
  const { trials } = run;
  expect(Object.fromEntries(trials.map(({ factors, witnesses }) => [factors.server, witnesses]))).toEqual({
    caddy: ["client", "server"],
    ngtcp2: ["client", "wire"],
    quiche: ["client", "server"],
  });
  for (const trial of trials) {
    const { handshake, latency } = recordOf(run, trial);
    expect(trial.metrics.bodyBytes).toBe(576 * 3000);
    // Four requests in each place take two connections. One that was refused and made again counts once.
    expect([countOf(handshake), countOf(latency)]).toEqual([288, 576]);
  }
});

test("more requests and streams than nginx ships with are confirmed, in little evidence", async () => {
  const run = await requests("--connections 2 --streams 200 --requests 10000 --tuning stock --size 100B");
  for (const trial of run.trials) {
    const { requestsPerS, durationMs, senderCpuS, senderCpuUsPerRequest, latencyP50Ms, latencyP999Ms } =
      trial.metrics;
    expect(countOf(recordOf(run, trial).latency)).toBe(10_000);
    expect((requestsPerS * durationMs) / 1000).toBeCloseTo(10_000, 1);
    expect(senderCpuUsPerRequest / 100).toBeCloseTo(senderCpuS, 5);
    expect(latencyP999Ms).toBeGreaterThanOrEqual(latencyP50Ms);
    // Little's law: no more than 400 requests were under way, and the histogram rounds by half a percent.
    expect((requestsPerS * trial.metrics.latencyMeanMs) / 1000).toBeLessThan(402);
    expect(statSync(join(run.dir, "raw", trial.id, "access.log")).size).toBeLessThan(100e3);
  }
  expect((await quicgap("report", run.dir)).status).toBe(0);
  expect(trialsIn(run.dir)).toEqual(run.trials);
  expect(readFileSync(join(run.dir, "report.html"), "utf8")).toContain("P99 latency");
});

test("a fixed rate is never exceeded, and its extra trials have keys and a qlog", async () => {
  const run = await requests(
    "--connections 2 --requests 200 --rate 1000 --cipher chacha20 --set load.keyExchange=x25519mlkem768 --capture --qlog",
  );
  for (const { metrics } of run.trials) expect(metrics.requestsPerS).toBeLessThanOrEqual(1000);
  const overQuic = (wanted) =>
    run.trials.find(({ purpose, factors }) => purpose === wanted && factors.protocol === "h3");
  expect(overQuic("capture").metrics.packetsPerAck).toBeGreaterThan(0);
  expect(readdirSync(join(run.dir, "raw", overQuic("qlog").id))).toContain("qlog-client-1.sqlog");
});
