import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linkOf } from "../lab/link.js";
import { readRun } from "../results/folder.js";
import { headerOf } from "../results/stored-run.fixture.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { folderWith, steadyTrace } from "../traces/trace-study.fixture.js";
import { fakeCatalog, fakeWorkload } from "../trial/plugins.fixture.js";
import { begin } from "./execute.js";
import { fakeJob } from "./job.fixture.js";
import { publish } from "./publish.js";
import { storedJob } from "./stored-job.js";

test("a run is planned and reported without its traces, even where they decide what is supported", async () => {
  const originals = folderWith({ slow: steadyTrace(10), "too-fast": steadyTrace(1e6) });
  const workload = fakeWorkload({
    unsupported: (settings) => (linkOf(settings).peakBps > 100e9 ? "it is too fast" : undefined),
  });
  const job = fakeJob({ link: `walks=${originals}`, protocol: "h2" }, {}, fakeCatalog({ workload }));
  const dir = scratchFolder();
  begin(job, dir, headerOf().environment);
  rmSync(join(dir, "traces"), { recursive: true });

  const run = readRun(dir);
  const reopened = storedJob(dir, run.header, job.catalog);
  expect(reopened.plan).toEqual(job.plan);
  const { unsupported } = await publish(reopened, dir, run);
  expect(unsupported.map(({ factors }) => factors.trace)).toEqual(["too-fast"]);
  expect(readFileSync(join(dir, "report.html"), "utf8")).toContain("walks/slow");
});
