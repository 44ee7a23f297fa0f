import { expect, test } from "vitest";
import { refusalFor, traceOf } from "../read.fixture.js";

const LOG = `Timestamp,Speed,DL_bitrate,UL_bitrate,PINGAVG
2021.12.31_23.59.58,30,1000,12,-
2021.12.31_23.59.58,30,3000,14,-
2021.12.31_23.59.59,31,500,9,-
2022.01.01_00.00.00,31,-,-,-
2022.01.01_00.00.01,32,0,0,-
`;

test("kbit/s hold across a second without a sample, and the ACK traffic is not taken for an uplink", () => {
  const { format, periods, reading } = traceOf(LOG);
  expect(format).toBe("gnettrack");
  expect(periods).toEqual([
    { durationS: 1, rateMbps: 2 },
    { durationS: 2, rateMbps: 0.5 },
    { durationS: 1, rateMbps: 0 },
  ]);
  expect(reading).toContain("skipped (1)");
});

test("another table is refused under this format's name", () => {
  expect(refusalFor("time,mbps\n0,1\n", { format: "gnettrack" })).toMatch(/line 1: .*DL_bitrate/);
});
