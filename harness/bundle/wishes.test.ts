import fc from "fast-check";
import { expect, it } from "vitest";
import { reportSchema, runOf } from "../report/report.fixture.js";
import { planStudy } from "../study/planning.js";
import { testStudy } from "../study/schema.fixture.js";
import { fakeCatalog, fakeWorkload } from "../trial/plugins.fixture.js";
import { spreadOut, wishesOf } from "./wishes.js";

it("orders items so that the first few span them all, and loses none", () => {
  expect(spreadOut([0, 1, 2, 3, 4])).toEqual([0, 4, 2, 1, 3]);
  fc.assert(
    fc.property(fc.array(fc.nat(), { size: "large", maxLength: 200 }), (items) => {
      expect(spreadOut(items).sort()).toEqual(items.toSorted());
    }),
  );
});

it("wants one failure of a kind first, then the records of the pair with the median gap", () => {
  const study = testStudy();
  const quicMbps = [100, 500, 300];
  const run = runOf(study, ({ protocol }, round) => {
    const goodputMbps = protocol === "h2" ? 900 : quicMbps[round - 1];
    return goodputMbps === undefined ? "it broke" : { goodputMbps };
  });
  const catalog = fakeCatalog({ workload: fakeWorkload({ records: ["fetch.json"] }) });
  const job = { study, catalog, schema: reportSchema, plan: planStudy(study, reportSchema) };
  const { failures, typical } = wishesOf({ name: "", dir: "", job, run });
  expect(new Set(failures.flatMap(({ trials }) => trials.map(({ round }) => round)))).toEqual(new Set([4]));
  expect(failures.flatMap(({ files }) => files)).toEqual(expect.arrayContaining(["tool.log", "daemon.conf"]));
  expect(typical[0]).toMatchObject({
    trials: ["h2", "h3"].map((protocol) => ({ round: 3, factors: { protocol } })),
    files: ["fetch.json"],
  });
});
