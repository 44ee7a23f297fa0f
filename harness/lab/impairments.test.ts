import { expect, test } from "vitest";
import { InputError } from "../errors.js";
import type { Factor } from "../study/factor.js";
import { lossFactor, mtuFactor, queueFactor, rttFactor, traceScaleFactor } from "./impairments.js";

test.each([
  ["500kB", 500_000, "bytes"],
  ["1 MiB", 2 ** 20, "bytes"],
  ["0.25s", 250, "ms"],
  [" 2 BDPs ", 2, "bdp"],
  [".5bdp", 0.5, "bdp"],
])("a queue of %j is %d %s, also once it is saved", (text, amount, unit) => {
  expect(queueFactor.parse(text)).toEqual({ amount, unit });
  expect(queueFactor.parse(queueFactor.canonical(queueFactor.parse(text)))).toEqual({ amount, unit });
});

test.each<[string, Factor, string[]]>([
  ["queue", queueFactor, ["500", "0ms", "0kB", "0bdp", "bdp", "-1bdp", "10 packets"]],
  ["loss", lossFactor, ["51%", "-1%"]],
  ["rtt", rttFactor, ["5001ms"]],
  ["mtu", mtuFactor, ["1279", "9001"]],
  ["trace-scale", traceScaleFactor, ["0", "1001", "x", "0x10"]],
])("%s refuses what is unclear or out of range", (_, factor, texts) => {
  for (const text of texts) expect(() => factor.parse(text), text).toThrow(InputError);
});
