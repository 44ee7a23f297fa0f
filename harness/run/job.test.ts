import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { InputError } from "../errors.js";
import { trialsCsv } from "../results/csv.js";
import { headerOf } from "../results/stored-run.fixture.js";
import type { FactorFamily } from "../study/factor.js";
import { studyFromFile } from "../study/from-file.js";
import { type StudyOptions, studyFromFlags } from "../study/from-flags.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { repeatCommand, studyFileText } from "../study/restate.js";
import type { Study } from "../study/study.js";
import { baseLayer } from "../toolbox/layer.js";
import { folderWith } from "../traces/trace-study.fixture.js";
import { schemaOf } from "../trial/catalog.js";
import { fakeCatalog, fakeWorkload } from "../trial/plugins.fixture.js";
import { fakeJob } from "./job.fixture.js";
import { jobOf, layersOf } from "./job.js";
import { storedJob } from "./stored-job.js";

test("a job needs its workload's layers too", () => {
  const layer = { ...baseLayer, name: "encoder" };
  const job = fakeJob({}, {}, fakeCatalog({ workload: fakeWorkload({ layers: () => [layer] }) }));
  expect(layersOf(job)).toEqual([baseLayer, layer]);
});

describe("a family of factors", () => {
  const knobs: FactorFamily = {
    prefix: "knobs",
    help: "",
    factor: (name) => ({
      name,
      help: "",
      defaults: [],
      only: { needs: "HTTP/3", holds: ({ protocol }) => protocol === "h3" },
      parse: (text) => text,
      canonical: String,
      label: String,
      check(level) {
        if (level === "bad") throw new InputError("that is bad");
      },
    }),
  };
  const catalog = fakeCatalog({ workload: fakeWorkload({ families: [knobs] }) });
  const schema = schemaOf(catalog);
  const fromSet = (set: string[], options: StudyOptions = {}): Study =>
    studyFromFlags(schema, { factors: {}, set, options });
  const fromText = (text: string, set: string[] = []): Study =>
    studyFromFile(join(folderWith({ "s.yaml": text }), "s.yaml"), [schema], { options: {}, set });

  test("gives the same study in any order, with its factors in the cells that they apply to", () => {
    const study = fromSet(["knobs.b.c=1,2", "knobs.a=3"], { compare: "knobs.b.c" });
    expect(JSON.stringify(fromSet(["knobs.a=3", "knobs.b.c=1,2"], { compare: "knobs.b.c" }))).toBe(
      JSON.stringify(study),
    );
    const job = jobOf(study, catalog);
    expect(job.plan.cells.map(({ settings }) => settings["knobs.b.c"])).toEqual([undefined, "1", "2"]);
    expect(repeatCommand(study, job.schema)).toContain("--set knobs.a=3 --set knobs.b.c=1,2");
    expect(trialsCsv({ header: headerOf(study), trials: [] }, job.schema)).toContain(",knobs.a,knobs.b.c,");
    expect(fromText(studyFileText(study))).toEqual(study);
  });

  test("can be set by named levels, and beside a study file", () => {
    const study = fromText("workload: fetch\nfactors:\n  mode: {x: {knobs.z: 1}, y: {knobs.z: 2}}", [
      "knobs.a=3",
    ]);
    expect(
      jobOf(study, catalog)
        .schema.factors.slice(-2)
        .map(({ name }) => name),
    ).toEqual(["knobs.a", "knobs.z"]);
  });

  test.each([
    [["knobs.a=bad"], "--set: that is bad"],
    [["knobs.a=1", "protocol=h2"], "it needs HTTP/3"],
    [["knobs.__proto__.a=1"], 'JavaScript reserves "__proto__"'],
    [["knobs.=1"], "is not a factor's name"],
    [["knobs.a..b=1"], "is not a factor's name"],
    [["knbos.some.long.name=1"], 'Did you mean "knobs.some.long.name"?'],
  ])("refuses %j", (set, expected) => {
    expect(refusalOf(() => fromSet(set))).toContain(expected);
  });

  test("checks no stored run", () => {
    const study = fromSet([]);
    const header = headerOf({ ...study, factors: { ...study.factors, "knobs.a": ["bad"] } });
    const { plan } = storedJob(".", header, catalog);
    expect(plan.cells.map(({ settings }) => settings["knobs.a"])).toEqual([undefined, "bad"]);
  });
});
