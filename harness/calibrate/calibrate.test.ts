import { expect, test } from "vitest";
import { planLink } from "../lab/link-plan.js";
import { askedMbpsBySecond, type Calibrating, tcpTest } from "./calibrate.js";
import { quantileOf } from "./calibration.js";

test("each second is asked the mean of what it covers of the looping trace", () => {
  const stretches = [
    { durationMs: 1500, rateBps: 100e6, rttMs: 0 },
    { durationMs: 1750, rateBps: 0, rttMs: 0 },
  ];
  const plan = { ...planLink({ link: "100mbit" }, 1, 1), stretches };
  expect(askedMbpsBySecond(plan, 4)).toEqual([100, 50, 0, 75].map((mbps) => expect.closeTo(mbps, 6)));
});

test("TCP reads a millisecond at a time, fits the path, and warms up longer on a long one", () => {
  const plan = planLink({ link: "80mbit", rtt: "250ms", "path-mtu": "1400" }, 1, 1);
  expect(tcpTest({ plan, durationS: 5 } as Calibrating)).toEqual({
    flags: ["--length", "10000", "--zerocopy", "--set-mss", "1360"],
    warmUpS: 3 + 3,
    durationS: 5,
  });
});

test("quantiles go by nearest rank", () => {
  const sorted = Array.from({ length: 300 }, (_, index) => index + 1);
  expect([quantileOf(sorted, 0.5), quantileOf(sorted, 0.99), quantileOf([], 0.5)]).toEqual([
    150,
    297,
    Number.NaN,
  ]);
});
