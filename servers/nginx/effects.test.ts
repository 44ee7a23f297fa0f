import { expect, it } from "vitest";
import { EvidenceBuffer } from "../../harness/results/evidence.js";
import { SERVER_LOG } from "../../harness/trial/server.js";
import { limitRateEffect, streamBufferEffect } from "./effects.js";
import { workersFactor, workersFile } from "./workers.js";

function served(bodyBytes: number, tookS: number): EvidenceBuffer {
  const evidence = new EvidenceBuffer();
  evidence.add(SERVER_LOG, `${JSON.stringify({ bodyBytes, tookS })}\n`);
  return evidence;
}

it("refuses a response that came faster than a buffer in each round trip", () => {
  const link = { link: "1gbit", rtt: "20ms" };
  // A hundred buffers take a hundred round trips.
  expect(streamBufferEffect(link, served(6_553_600, 2), 65_536).holds).toBe(true);
  expect(streamBufferEffect(link, served(6_553_600, 1), 65_536).holds).toBe(false);
});

it("refuses a response that came faster than limit_rate", () => {
  expect(limitRateEffect(served(10e6, 9), 8e6).holds).toBe(true);
  expect(limitRateEffect(served(10e6, 5), 8e6).holds).toBe(false);
});

it("falls back on the configuration where a response is too short to tell", () => {
  const evidence = served(1000, 0);
  expect(limitRateEffect(evidence, 8e6).holds).toBe(false);
  evidence.add("nginx.conf", "limit_rate 1000000;\n");
  expect(limitRateEffect(evidence, 8e6)).toEqual({
    holds: true,
    seen: "nginx started with limit_rate 1000000",
  });
});

it("counts the workers that started, and offers more only for several connections", () => {
  const evidence = served(1000, 0);
  workersFile.save(evidence, [3, 4]);
  expect(workersFactor.effect?.({ "nginx.worker_processes": "3" }, evidence)?.holds).toBe(false);
  const busy = { cause: "sender-cpu", reason: "", figures: {}, next: "" } as const;
  expect(workersFactor.cures?.({ parallel: "1" }, busy)).toEqual([]);
  expect(workersFactor.cures?.({ parallel: "4" }, busy)).toMatchObject([{ line: "worker_processes 4;" }]);
});
