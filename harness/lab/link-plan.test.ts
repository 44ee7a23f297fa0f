import fc from "fast-check";
import { expect, test } from "vitest";
import { planStudy } from "../study/planning.js";
import { folderWith, traceSchema, traceStudy } from "../traces/trace-study.fixture.js";
import { planLink } from "./link-plan.js";

function cellsOver(text: string) {
  return planStudy(traceStudy(folderWith({ walk: text }), { link: "walk" }), traceSchema).cells;
}

test("both protocols of a round meet the same link, and another round or seed meets another", () => {
  const cells = cellsOver("time_s,rate_mbps\n0,10\n1000,20\n");
  const [h2 = {}, h3 = {}] = ["h2", "h3"].map(
    (name) => cells.find(({ factors }) => factors.protocol === name)?.settings,
  );
  fc.assert(
    fc.property(fc.nat(), fc.nat(100), (seed, round) => {
      const plan = planLink(h2, seed, round);
      expect(planLink(h3, seed, round)).toEqual(plan);
      for (const other of [planLink(h2, seed, round + 1), planLink(h2, seed + 1, round)]) {
        expect(other.seed).not.toBe(plan.seed);
        expect(other.offsetMs).not.toBe(plan.offsetMs);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a fixed offset wraps around the trace, and may be in an outage", () => {
  const [cell] = cellsOver("time_s,rate_mbps\n0,10\n1,0\n2,30\n");
  const { offsetMs, stretches } = planLink({ ...cell?.settings, "trace-offset": "4250ms" }, 1, 1);
  expect([offsetMs, stretches[0]]).toMatchObject([1250, { durationMs: 750, rateBps: 0 }]);
});

test("a constant link has one stretch and no offset", () => {
  const { offsetMs, stretches } = planLink({ link: "1gbit", rtt: "20ms" }, 1, 1);
  expect([offsetMs, stretches]).toMatchObject([undefined, [{ rateBps: 1e9, rttMs: 20 }]]);
});
