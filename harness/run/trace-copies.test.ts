import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRun, readRun } from "../results/folder.js";
import { headerOf } from "../results/stored-run.fixture.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { studyFromFile } from "../study/from-file.js";
import { planStudy } from "../study/planning.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { studyFileText } from "../study/restate.js";
import { folderWith, steadyTrace, traceSchema, traceStudy } from "../traces/trace-study.fixture.js";
import { openTraceCopies, traceCopies, traceRecords } from "./trace-copies.js";

/** A run whose originals are gone. */
function storedRun() {
  const originals = folderWith({
    "my walk": steadyTrace(10),
    "g/a": steadyTrace(20),
    "g/é/b=1": steadyTrace(30),
  });
  const study = traceStudy(originals, { link: "my walk,group=g,4g-walking,5g-driving-2,ethernet" });
  const dir = scratchFolder();
  const plan = planStudy(study, traceSchema);
  createRun(dir, { ...headerOf(study), traces: traceRecords(plan) }, traceCopies(study));
  writeFileSync(join(dir, "study.yaml"), studyFileText(study));
  rmSync(originals, { recursive: true });
  return { originals, dir, study, plan, header: readRun(dir).header };
}

test("run.json has each trace's hash and says which are synthetic, and holds no path of the machine", () => {
  const { originals, dir, header } = storedRun();
  expect(header.traces.map(({ link, trace, synthetic }) => [link, trace, synthetic])).toEqual([
    ["my walk", undefined, false],
    ["group", "a", false],
    ["group", "é/b=1", false],
    ["4g-walking", "4g-walking-1.csv", true],
    ["4g-walking", "4g-walking-2.csv", true],
    ["5g-driving-2", undefined, true],
  ]);
  expect(header.traces[0]).toMatchObject({ durationS: 10, meanMbps: 10, format: "lumos5g" });
  for (const { path, sha256 } of header.traces) {
    expect(
      createHash("sha256")
        .update(readFileSync(join(dir, path)))
        .digest("hex"),
    ).toBe(sha256);
  }
  expect(readFileSync(join(dir, "run.json"), "utf8")).not.toContain(originals);
});

test("study.yaml gives the same study from the copies", () => {
  const { dir, study, header } = storedRun();
  expect(header.study).toEqual(study);
  expect(studyFromFile(join(dir, "study.yaml"), [traceSchema], { options: {}, set: [] })).toEqual(study);
});

test("a resumed run reads its copies, and refuses one that changed or is missing", () => {
  const { dir, plan, header } = storedRun();
  const reopen = () => {
    openTraceCopies(dir, header);
    return traceRecords(plan);
  };
  expect(reopen()).toEqual(header.traces);
  writeFileSync(join(dir, header.traces[0].path), steadyTrace(11));
  expect(refusalOf(reopen)).toMatch(/has changed.*my walk/);
  rmSync(join(dir, "traces"), { recursive: true });
  expect(refusalOf(reopen)).toMatch(/is missing.*my walk/);
  expect(planStudy(header.study, traceSchema)).toEqual(plan);
});

test("a run.json whose trace lies outside its folder is damaged", () => {
  const { dir, header } = storedRun();
  const traces = [{ ...header.traces[0], path: "traces/0123456789ab/../../../other" }];
  writeFileSync(join(dir, "run.json"), JSON.stringify({ ...header, traces }));
  expect(refusalOf(() => readRun(dir))).toContain("traces.0.path");
});
