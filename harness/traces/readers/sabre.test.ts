import { expect, test } from "vitest";
import { refusalFor, traceOf } from "../read.fixture.js";

const FIRST = '{"duration_ms": 250, "bandwidth_kbps": 1500, "latency_ms": 40}';

test("periods keep their latency as the RTT, whatever the case of the keys", () => {
  const trace = traceOf(`[${FIRST}, {"Duration_ms": 2000, "BANDWIDTH_KBPS": "0", "latency_ms": 90}]`);
  expect(trace.format).toBe("sabre");
  expect(trace.periods).toEqual([
    { durationS: 0.25, rateMbps: 1.5, rttMs: 40 },
    { durationS: 2, rateMbps: 0, rttMs: 90 },
  ]);
});

test.each([
  [
    '{"duration_ms": 1, "bandwidth_kbps": -4, "latency_ms": 1}',
    'in period 2, bandwidth_kbps "-4" is negative',
  ],
  ['{"duration_ms": 1, "bandwidth_kbps": 4}', "in period 2, latency_ms is missing"],
  ['{"duration_ms": NaN, "bandwidth_kbps": 4}', "not valid JSON"],
  ['{"duration_ms": 1,}', "not valid JSON"],
])("%s is refused on its line", (period, message) => {
  expect(refusalFor(`[\n${FIRST},\n${period}\n]`)).toContain(`t, line 3: ${message}`);
});
