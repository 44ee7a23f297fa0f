import { expect, test } from "vitest";
import type { EmulatorReport } from "../lab/lab.js";
import { burstDoubts, emulatorDoubts } from "./link-doubts.js";

const calm: EmulatorReport = {
  elapsedUs: 1e6,
  cpuUs: 1e5,
  idleUs: 5e5,
  coreCount: 1,
  lateP50Us: null,
  lateP99Us: null,
  missedPackets: 0,
  lostPackets: 9,
  reorderedPackets: 9,
};

test.each<[Partial<EmulatorReport>, number, number, string[]]>([
  [{ lateP99Us: 1000 }, 0, 50, []],
  [{ lateP99Us: 2000 }, 20, 50, []],
  [{ lateP99Us: 2001 }, 20, 50, ["ran late"]],
  [{ lateP99Us: 9000, cpuUs: 1e6, missedPackets: 1 }, 20, 90, ["dropped packets"]],
  [{ idleUs: 0 }, 20, 50, []],
  [{ idleUs: 0, cpuUs: 3e5 }, 20, 50, ["short of CPU"]],
  [{ coreCount: 4, idleUs: 3e6, cpuUs: 95e4 }, 20, 50, ["short of CPU"]],
  [{ elapsedUs: 1e5, idleUs: 0 }, 20, 50, []],
])(
  "an emulator with %o at %i ms and a use of %i percent is doubted for %j",
  (report, rttMs, usePercent, phrases) => {
    expect(emulatorDoubts({ ...calm, ...report }, rttMs, usePercent)).toEqual(
      phrases.map((phrase) => expect.stringContaining(phrase)),
    );
  },
);

test("a burst is doubted when datagrams were dropped and it takes over a tenth of the buffer", () => {
  expect(burstDoubts(1, 10_001, 200_000)).toHaveLength(1);
  expect([burstDoubts(1, 10_000, 200_000), burstDoubts(0, 1e6, 200_000)]).toEqual([[], []]);
});
