import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { newFolder, QUICGAP, quicgap, readJson, startProgram, trialsIn } from "./quicgap.fixture.js";

const TRACE = join("traces", "a623d02ec045", "walk.csv");

/** Two shards from two machines, and their merge. */
function samples() {
  const dir = newFolder();
  cpSync(packagePath("test", "samples-shards"), dir, { recursive: true });
  const [one, two, merged, out] = ["shard-1", "shard-2", "merged", "out"].map((name) => join(dir, name));
  return { dir, one, two, merged, out };
}

function filesIn(dir) {
  const paths = readdirSync(dir, { recursive: true }).filter((path) => statSync(join(dir, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), "utf8")]));
}

function editHeader(dir, change) {
  const header = readJson(dir, "run.json");
  change(header);
  writeFileSync(join(dir, "run.json"), JSON.stringify(header));
}

test("a stored shard opens as finished, with its own cells alone", async () => {
  const { status, stdout } = await quicgap("resume --json", samples().one);
  expect(status).toBe(0);
  const { trials, cells, notes } = JSON.parse(stdout);
  expect(trials).toEqual({ ok: 2, failed: 0, pending: 0 });
  expect(cells).toHaveLength(2);
  expect(notes[0]).toContain("shard 1 of 2");
});

test("shards merge into the stored run, with their evidence and traces, and stay as they were", async () => {
  const { one, two, merged, out } = samples();
  writeFileSync(join(one, TRACE), "time,mbps\n0,1\n1,1\n");
  const before = [one, two].map(filesIn);
  const { status, stdout, stderr } = await quicgap("merge", two, one, `${one}/`, "--out", out);
  expect([status, stderr]).toEqual([0, ""]);
  expect([one, two].map(filesIn)).toEqual(before);
  expect(filesIn(out)).toMatchObject(filesIn(merged));
  expect(filesIn(join(out, "raw"))).toEqual({ ...filesIn(join(one, "raw")), ...filesIn(join(two, "raw")) });
  for (const text of [stdout, readFileSync(join(out, "report.html"), "utf8")])
    expect(text).toMatch(/node1 \(\w{8}\): 2 trials[\s\S]*node2 \(\w{8}\): 4 trials/);
  expect(readFileSync(join(out, "trials.csv"), "utf8")).toMatch(/,elapsedMs,machine\n/);
});

test("a stored merge opens with compare and in a bundle, which names no host", async () => {
  const { dir, one, merged } = samples();
  const compared = JSON.parse((await quicgap("compare --json", one, merged)).stdout);
  expect(compared.onlyInCandidate).toHaveLength(4);
  const { stdout } = await quicgap("report --markdown", merged, "--bundle", join(dir, "b.tar.gz"));
  expect(stdout).toMatch(/\| HOST \(\w{8}\) \| 4 trials/);
  const bundled = execFileSync("tar", ["-xOf", join(dir, "b.tar.gz")], { encoding: "utf8", maxBuffer: 1e8 });
  expect(bundled).toContain('"machines"');
  expect(bundled).not.toMatch(/node[12]/);
});

test("a merge names a missing shard and a torn line, and is made whole by another merge", async () => {
  const { dir, one, two, out } = samples();
  const cut = join(dir, "cut");
  cpSync(two, cut, { recursive: true });
  truncateSync(join(cut, "trials.jsonl"), statSync(join(cut, "trials.jsonl")).size - 40);
  const partial = await quicgap("merge --json", cut, "--out", out);
  expect(partial.status).toBe(1);
  expect(partial.stderr).toMatch(/the last line of .*cut\/trials.jsonl is torn/);
  expect(JSON.parse(partial.stdout).notes).toEqual(
    expect.arrayContaining([
      "Shard 1 of 2 is missing.",
      "Cut off before the end: shard 2 of 2 lacks 1 of its 4 trials.",
    ]),
  );
  expect((await quicgap("merge", out, one, two, "--out", join(dir, "whole"))).status).toBe(0);
  expect(trialsIn(join(dir, "whole"))).toEqual(trialsIn(join(dir, "merged")));
});

test("a trial's evidence comes from the fullest copy of it, and a merge says where there is none", async () => {
  const { dir, one, two, merged, out } = samples();
  const cut = join(dir, "cut");
  cpSync(one, cut, { recursive: true });
  truncateSync(join(cut, "raw", trialsIn(cut)[0].id, "access.log"), 5);
  const { status, stderr } = await quicgap("merge", merged, cut, one, "--out", out);
  expect(filesIn(join(out, "raw"))).toEqual(filesIn(join(one, "raw")));
  expect(stderr).toContain(`merged lacks the evidence of ${trialsIn(two).length} trials in raw/`);
  expect(status).toBe(0);
});

test("a merge links to the originals of its inputs, and not into a shard", async () => {
  const { dir, one, two, out } = samples();
  const path = "inputs/0123456789ab/rule.js";
  writeFileSync(join(dir, "rule.js"), "");
  for (const [shard, original] of [
    [one, "/elsewhere/rule.js"],
    [two, join(dir, "rule.js")],
  ]) {
    editHeader(shard, (header) => Object.assign(header, { inputs: [{ factor: "abr", path, sha256: "00" }] }));
    mkdirSync(dirname(join(shard, path)), { recursive: true });
    symlinkSync(original, join(shard, path));
  }
  expect((await quicgap("merge", one, two, "--out", out)).status).toBe(0);
  expect(readlinkSync(join(out, path))).toBe(join(dir, "rule.js"));
});

test("Slurm's shards of a study with a URL are warned that they share its server", async () => {
  const file = join(newFolder(), "s.yaml");
  writeFileSync(file, 'workload: download\nfactors: {url: "https://127.0.0.1/a.bin"}\n');
  const { status, stderr } = await quicgap("study --slurm 2 --dry-run", file);
  expect([status, stderr]).toEqual([0, expect.stringContaining("share the server at --url")]);
});

describe("bad input writes nothing", () => {
  test("another version of a program", async () => {
    const { one, two, out } = samples();
    editHeader(two, ({ machines }) => Object.assign(machines[0].environment.versions, { nginx: "9.9" }));
    const { status, stderr } = await quicgap("merge", one, two, "--out", out);
    expect(stderr).toMatch(/different versions of the programs\n {2}nginx: .* 9\.9 in .*shard-2/);
    expect([status, existsSync(out)]).toEqual([2, false]);
  });

  test.each([
    ["merge nowhere", 2, /"[^"]*nowhere" is not a run/],
    ["download --shard 1/2 --precision 2%", 2, /has a precision/],
    ["study first-look --slurm 2 --shard 1/2", 2, /cannot be used with/],
    ["study first-look --sbatch hold", 2, /Add --slurm N/],
    ["study first-look --slurm 999", 2, /there is work for \d+ shards only/],
    ["study first-look --slurm 2", 3, /has no sbatch on its PATH/],
  ])("%s", async (words, expected, cause) => {
    const out = join(newFolder(), "out");
    const env = { ...process.env, PATH: newFolder() };
    const { status, stderr } = await startProgram([...QUICGAP, ...words.split(" "), "--out", out], { env })
      .done;
    expect(stderr).toMatch(cause);
    expect([status, existsSync(out)]).toEqual([expected, false]);
  });

  test("a folder whose name Slurm would read as a pattern", async () => {
    const { status, stderr } = await quicgap(
      "study first-look --slurm 2 --dry-run --out",
      join(newFolder(), "100%j"),
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining("as a pattern")]);
  });
});
