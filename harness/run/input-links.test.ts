import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { readRun } from "../results/folder.js";
import { headerOf } from "../results/stored-run.fixture.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { studyFromFile } from "../study/from-file.js";
import { studyFromFlags } from "../study/from-flags.js";
import { inputFactor, inputNameOf, inputPathOf } from "../study/input-factor.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { repeatCommand } from "../study/restate.js";
import { folderWith } from "../traces/trace-study.fixture.js";
import { schemaOf } from "../trial/catalog.js";
import { fakeCatalog, fakeWorkload } from "../trial/plugins.fixture.js";
import { begin } from "./execute.js";
import { requireInputs } from "./input-links.js";
import { type Job, jobOf } from "./job.js";
import { publish } from "./publish.js";
import { storedJob } from "./stored-job.js";

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, symlinkSync: vi.fn(fs.symlinkSync) };
});

const inspect = vi.fn((path: string) =>
  path.endsWith(".list") ? readFileSync(join(dirname(path), "part"), "utf8") : undefined,
);
const words = { plain: "a plain menu" };
const menu = inputFactor({ name: "menu", help: "", noun: "menu", defaults: ["plain"], words, inspect });
const catalog = fakeCatalog({ workload: fakeWorkload({ factors: [menu] }) });
const schema = schemaOf(catalog);
// FIPS 180-2's example.
const ABC_SHA256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

function jobIn(folder: string, levels: string): Job {
  const factors = { menu: levels, protocol: "h2" };
  return jobOf(studyFromFlags(schema, { factors, set: [], options: {}, folder }), catalog);
}

function levelsOf({ plan }: Job): string[] {
  return plan.cells.map(({ settings }) => settings.menu ?? "");
}

function begun(levels = "a.list") {
  const originals = folderWith({ "a.list": "abc", part: "1", "b,c=d": "other" });
  const job = jobIn(originals, levels);
  const dir = scratchFolder();
  const say = vi.fn();
  begin(job, dir, headerOf().environment, { say });
  const reopened = (): Job => storedJob(dir, readRun(dir).header, catalog);
  return { originals, job, dir, say, reopened, level: levelsOf(job)[0] ?? "" };
}

test("a file's level is its hash and name, and words come before files", () => {
  const folder = folderWith({ "a.txt": "abc", plain: "abc" });
  const job = jobIn(folder, "PLAIN,a.txt,./plain,mine=a.txt");
  const level = "inputs/ba7816bf8f01/a.txt";
  expect(levelsOf(job)).toEqual(["plain", level, "inputs/ba7816bf8f01/plain", level]);
  expect(job.plan.cells.map(({ factors }) => factors.menu)).toEqual(["plain", "a.txt", "./plain", "mine"]);
  expect([level, "plain"].map(inputPathOf)).toEqual([join(folder, "a.txt"), undefined]);
  expect([level, "plain"].map(inputNameOf)).toEqual(["a.txt", "plain"]);
});

test("a file of several blocks is hashed whole, and ~ is the home folder", () => {
  const text = "0123456".repeat(400_000);
  vi.stubEnv("HOME", folderWith({ big: text }));
  const levels = levelsOf(jobIn(scratchFolder(), "~/big"));
  vi.unstubAllEnvs();
  expect(levels).toEqual([`inputs/${createHash("sha256").update(text).digest("hex").slice(0, 12)}/big`]);
});

test.each([
  ["plian", 'Did you mean "plain"?'],
  ["gone.txt", '--menu: there is no menu "gone.txt"'],
  ["one", "is a folder"],
  ["empty", "is empty"],
  ["pipe", "is a pipe"],
  ["one/x,two/x", "Give this one a name of its own"],
  ["plain=one/x", "names two things"],
])("%s is refused", (levels, expected) => {
  const folder = folderWith({ "one/x": "1", "two/x": "2", empty: "" });
  execFileSync("mkfifo", [join(folder, "pipe")]);
  expect(refusalOf(() => jobIn(folder, levels))).toContain(expected);
});

test("a file that changes or goes during a run is noticed", () => {
  const { originals, level } = begun();
  writeFileSync(join(originals, "a.list"), "abcd");
  expect(refusalOf(() => inputPathOf(level))).toContain("has changed");
  writeFileSync(join(originals, "a.list"), "abc");
  expect(inputPathOf(level)).toBe(join(originals, "a.list"));
  rmSync(join(originals, "a.list"));
  expect(refusalOf(() => inputPathOf(level))).toContain("has gone");
});

test("a run links to its files, and its study file and command give the same study", () => {
  const { originals, job, dir, level } = begun("a.list,mine=b\\,c=d,plain");
  expect(readlinkSync(join(dir, level))).toBe(join(originals, "a.list"));
  expect(readRun(dir).header.inputs?.[0]).toEqual({ factor: "menu", path: level, sha256: ABC_SHA256 });
  expect(studyFromFile(join(dir, "study.yaml"), [schema], { options: {}, set: [] })).toEqual(job.study);
  const single = jobIn(dir, level);
  expect(single.study).toEqual(jobIn(originals, "a.list").study);
  expect(repeatCommand(single.study, single.schema)).toContain(`--menu ${level} `);
});

test("a run's link is followed one step only", () => {
  const folder = folderWith({ "blobs/1": "abc", "mine/part": "1" });
  symlinkSync("../blobs/1", join(folder, "mine/a.list"));
  const job = jobIn(folder, "mine/a.list");
  const dir = scratchFolder();
  begin(job, dir, headerOf().environment);
  expect(levelsOf(jobIn(dir, levelsOf(job).join())).map(inputPathOf)).toEqual([join(folder, "mine/a.list")]);
});

test("a report reads no file, and holds no path of the machine", async () => {
  const { originals, dir, reopened } = begun();
  rmSync(originals, { recursive: true });
  inspect.mockClear();
  await publish(reopened(), dir, readRun(dir));
  expect(inspect).not.toHaveBeenCalled();
  for (const name of ["run.json", "study.yaml", "report.html", "trials.csv", "summary.json"])
    expect(readFileSync(join(dir, name), "utf8")).not.toContain(originals);
});

test.each(["a.list", "part"])("resuming and repeating are refused once %s has changed", (name) => {
  const { originals, dir, level, reopened } = begun();
  requireInputs(reopened());
  writeFileSync(join(originals, name), "changed");
  expect(refusalOf(() => requireInputs(reopened()))).toContain("the run's menu has changed");
  expect(refusalOf(() => jobIn(dir, level))).toContain("the run's menu has changed");
});

test("a file that has moved is missing until the link points at it", () => {
  const { originals, dir, level, reopened } = begun();
  mkdirSync(join(originals, "new"));
  for (const name of ["a.list", "part"]) renameSync(join(originals, name), join(originals, "new", name));
  expect(refusalOf(() => requireInputs(reopened()))).toMatch(/is missing.*ln -sf/s);
  expect(refusalOf(() => jobIn(dir, level))).toContain("is missing");
  rmSync(join(dir, level));
  symlinkSync(join(originals, "new/a.list"), join(dir, level));
  requireInputs(reopened());
  expect(inputPathOf(level)).toBe(join(originals, "new/a.list"));
});

test("without links a run says so once, and goes on", () => {
  const refuse = (): never => {
    throw Object.assign(new Error("not permitted"), { code: "EPERM" });
  };
  vi.mocked(symlinkSync).mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  const { originals, say, level } = begun("a.list,b\\,c=d");
  expect(say).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("cannot hold symbolic links"));
  expect(inputPathOf(level)).toBe(join(originals, "a.list"));
});
