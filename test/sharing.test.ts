import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { catalogFor } from "../cli/catalog.js";
import { packagePath } from "../harness/package-root.js";
import { tablesIn } from "../harness/report/markdown.fixture.js";
import { trialId } from "../harness/study/rounds.js";
import { catalogOf } from "../harness/trial/catalog.js";
import { measure } from "../harness/trial/measure.js";
import { newFolder, QUICGAP, quicgap, readJson, startProgram, trialsIn } from "./quicgap.fixture.js";

const USER = "ada-lovelace";

function copyOf(sample, dir = join(newFolder(), "run")) {
  cpSync(packagePath("test", "samples", sample), dir, { recursive: true });
  return dir;
}

function filesIn(dir) {
  return readdirSync(dir, { recursive: true })
    .filter((path) => statSync(join(dir, path)).isFile())
    .sort();
}

function writeTrials(dir, trials) {
  writeFileSync(join(dir, "trials.jsonl"), trials.map((trial) => `${JSON.stringify(trial)}\n`).join(""));
}

/** Bundles to the default file, and unpacks that with the system's tar. */
async function bundled(dir, ...flags) {
  const cwd = newFolder();
  const env = { ...process.env, USER };
  const result = await startProgram([...QUICGAP, "report", dir, "--bundle", ...flags], { cwd, env }).done;
  expect(result.status, result.stderr).toBe(0);
  expect(readdirSync(cwd)).toEqual(["run.tar.gz"]);
  execFileSync("tar", ["xzf", "run.tar.gz"], { cwd });
  return { ...result, archive: join(cwd, "run.tar.gz"), dir: join(cwd, "run") };
}

describe.concurrent("report --bundle and --markdown", () => {
  test("with little evidence, a bundle has whole pairs' records and opens with the same summary", async () => {
    const dir = copyOf("format-1");
    const before = filesIn(dir);
    const bundle = await bundled(dir, "--evidence", "4kB", "--json");
    expect(filesIn(dir)).toEqual(before);

    const files = filesIn(bundle.dir);
    expect(files.filter((path) => !path.startsWith("raw/"))).toEqual(
      [
        ...before.filter((path) => !path.startsWith("raw/")),
        "report.html",
        "summary.json",
        "trials.csv",
      ].sort(),
    );
    const recorded = trialsIn(dir).filter(({ id }) => files.includes(`raw/${id}/download.json`));
    expect([2, 4]).toContain(recorded.length);
    expect(recorded.filter(({ factors }) => factors.protocol === "h3")).toHaveLength(recorded.length / 2);
    const sizes = files
      .filter((path) => path.startsWith("raw/"))
      .map((path) => statSync(join(bundle.dir, path)).size);
    const bytes = sizes.reduce((sum, size) => sum + size);
    expect(bytes).toBeLessThanOrEqual(4000);
    expect(JSON.parse(bundle.stdout).evidence).toMatchObject({ files: sizes.length, bytes });

    const packed = readJson(bundle.dir, "summary.json");
    await Promise.all([quicgap("report", dir), quicgap("report", bundle.dir)]);
    expect(packed).toEqual(readJson(dir, "summary.json"));
    expect(readJson(bundle.dir, "summary.json")).toEqual(packed);
  });

  test("neither holds a key, a header, a linked file, a path or a name", async () => {
    const dir = copyOf("format-1-web");
    const [first, second] = trialsIn(dir);
    const [raw, otherRaw] = [first, second].map(({ id }) => join(dir, "raw", id));
    const places = [dir, join(homedir(), "notes"), packagePath("cli"), USER];
    writeTrials(dir, [
      first,
      { ...second, status: "failed", metrics: {}, error: `lost ${places.join(" ")}` },
    ]);
    appendFileSync(join(otherRaw, "chromium.log"), `${places.join("\n")}\n`);
    appendFileSync(join(raw, "commands.jsonl"), `${JSON.stringify({ argv: places })}\n`);
    for (const name of ["capture.keys", "capture.pcap", "page.har", "new-kind.json", "keys.log"])
      writeFileSync(join(raw, name), "hunter2\n");
    appendFileSync(join(raw, "nginx.log"), `CLIENT_TRAFFIC_SECRET_0 ${"ab".repeat(32)} hunter2\n`);
    for (const folder of ["inputs", "notebooks", "traces"]) {
      mkdirSync(join(dir, folder));
      writeFileSync(join(dir, folder, "mine"), "hunter2\n");
    }
    rmSync(join(otherRaw, "nginx.conf"));
    symlinkSync(join(dir, "inputs", "mine"), join(otherRaw, "nginx.conf"));

    const bundle = await bundled(dir, "--markdown");
    const unpacked = gunzipSync(readFileSync(bundle.archive)).toString();
    for (const secret of [...places, "hunter2"]) expect(unpacked + bundle.stdout).not.toContain(secret);
    expect(readFileSync(join(bundle.dir, "raw", second.id, "chromium.log"), "utf8")).toContain(
      "$RUN\n$HOME/notes\n",
    );
    expect(bundle.stdout).toMatch(/^## .*### Failed trials\n\n- 1 trial: lost \\\$RUN/s);
    expect(bundle.stderr).toMatch(/may be private: capture\.keys; capture\.pcap/);
    expect(execFileSync("tar", ["tvzf", bundle.archive], { encoding: "utf8" })).toMatch(/^(\S+ 0\/0 .*\n)+$/);
  });

  test("a bundle keeps how busy other programs were, and not their names", async () => {
    const dir = copyOf("format-1-tunnel");
    const [whole, torn] = trialsIn(dir).map(({ id }) => join("raw", id, "bounds.json"));
    const bounds = { ...readJson(dir, whole), strangers: [["hunter2", 960]] };
    writeFileSync(join(dir, whole), `${JSON.stringify(bounds)}\n`);
    writeFileSync(join(dir, torn), JSON.stringify(bounds).slice(0, -4));

    const bundle = await bundled(dir);
    expect(gunzipSync(readFileSync(bundle.archive)).toString()).not.toContain("hunter2");
    expect(readJson(bundle.dir, whole)).toEqual({ ...bounds, strangers: [["PROGRAM", 960]] });
  });

  test("a level that holds a path keeps its trials and their evidence", async () => {
    const dir = copyOf("format-1-video");
    const header = readJson(dir, "run.json");
    const note = join(homedir(), "model.bin");
    header.study.factors.variant = [{ name: note, sets: { tuning: "fair" } }];
    delete header.study.factors.tuning;
    writeFileSync(join(dir, "run.json"), JSON.stringify(header));
    const trials = trialsIn(dir).map((trial) => {
      const factors = { ...trial.factors, variant: note };
      const id = trialId({ factors }, trial.round, trial.purpose);
      cpSync(join(dir, "raw", trial.id), join(dir, "raw", id), { recursive: true });
      return { ...trial, factors, id };
    });
    writeTrials(dir, trials);

    const bundle = await bundled(dir);
    const summary = readJson(bundle.dir, "summary.json");
    expect(summary.trials).toEqual({ ok: 2, failed: 0, pending: 0 });
    expect(summary.comparisons[0]).toMatchObject({ n: 1, factors: { variant: "$HOME/model.bin" } });
    for (const { id } of trialsIn(bundle.dir)) expect(filesIn(bundle.dir)).toContain(`raw/${id}/chunks.csv`);
  });

  test("a suite gives one summary and one bundle, with records of each run", async () => {
    const dir = join(newFolder(), "run");
    const samples = { files: "format-1", film: "format-1-video", pages: "format-1-web" };
    for (const [name, sample] of Object.entries(samples)) copyOf(sample, join(dir, name));
    const studies = Object.keys(samples).map((name) => ({ name, study: name }));
    const header = {
      formatVersion: 1,
      name: "all",
      title: "All",
      startedAt: "2026-01-01T00:00:00Z",
      studies,
    };
    writeFileSync(join(dir, "suite.json"), JSON.stringify(header));

    const [bundle, refused] = await Promise.all([
      bundled(dir, "--markdown", "--evidence", "15kB"),
      quicgap("report --compare client", dir),
    ]);
    expect(tablesIn(bundle.stdout)[0].map(([name]) => name)).toEqual(["study", ...Object.keys(samples)]);
    for (const record of ["download.json", "video.json", "chunks.csv", "load.json"])
      expect(filesIn(bundle.dir).join("\n")).toContain(record);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("files; film; pages") });
    expect((await quicgap("report", dir)).status).toBe(0);
    expect(readJson(bundle.dir, "summary.json")).toEqual(readJson(dir, "summary.json"));
  });

  test.each([
    ["--markdown --json", /cannot be used with/],
    ["--evidence 1MB", /Add --bundle/],
    ["--bundle --evidence lots", /--evidence: "lots" is not a size/],
  ])("%s is bad input", async (flags, reason) => {
    const result = await quicgap("report", copyOf("format-1-web"), ...flags.split(" "));
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(reason) });
  });

  test("a file that exists stays as it is", async () => {
    const file = join(newFolder(), "mine.tar.gz");
    writeFileSync(file, "mine");
    const result = await quicgap("report", copyOf("format-1-web"), "--bundle", file);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("exists already") });
    expect(readFileSync(file, "utf8")).toBe("mine");
  });
});

describe("a real trial with part of its evidence", () => {
  const cases = JSON.parse(gunzipSync(readFileSync(packagePath("bench", "planted-evidence.json.gz"))));
  const catalog = catalogOf({ factors: {}, metric: [] }, catalogFor("download"));
  const measured = (files, stored) => measure(catalog, { text: (name) => files[name] }, stored);
  const names = [...new Set(cases.flatMap(({ evidence }) => Object.keys(evidence)))];

  test.each(names)("keeps its metrics, warnings and verdict without %s, and with it alone", (name) => {
    for (const { flags, evidence } of cases) {
      const stored = measured(evidence);
      const { [name]: file, ...others } = evidence;
      expect(measured(others, stored), flags).toEqual(stored);
      expect(measured({ "download.json": evidence["download.json"], [name]: file }, stored), flags).toEqual(
        stored,
      );
    }
  });

  test("is judged anew once it has all of it", () => {
    for (const { flags, evidence } of cases) {
      const stored = measured(evidence);
      expect(measured(evidence, { ...stored, bottleneck: null }), flags).toEqual(stored);
    }
  });
});
