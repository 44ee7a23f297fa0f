import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { newFolder, readJson, trialsIn, until } from "./quicgap.fixture.js";
import { mergeLog, NODE, startSlurm, withoutSlurm } from "./slurm.fixture.js";

function studyIn(dir) {
  writeFileSync(join(dir, "walk.csv"), "time,mbps\n0,40\n10,50\n");
  writeFileSync(join(dir, "s.yaml"), "workload: download\nfactors: {link: walk.csv, size: 1MB}\nrounds: 9\n");
  return join(dir, "s.yaml");
}

describe.skipIf(withoutSlurm)("on a Slurm of one node", () => {
  let slurm;
  beforeAll(async () => {
    slurm = await startSlurm();
  });
  afterAll(() => slurm?.stop());

  async function submit(file, out, words, options) {
    const { status, stdout, stderr } = await slurm.quicgap(
      ["study", file, "--out", out, "--json", ...words],
      options,
    );
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  test("a study runs as it was submitted, a requeued shard resumes, and the merge has every trial once", async () => {
    const source = newFolder();
    const out = join(newFolder(), `it's $(a) "run"`);
    const title = "`id`; it's\\ $HOME";
    const { shardsJob, mergeJob } = await submit(studyIn(source), out, [
      ...["--slurm", "3", "--rounds", "6", "--set", "size=8MB", "--title", title],
      ...["--sbatch", "partition=other", "--sbatch", `--comment=${title}`],
    ]);
    rmSync(source, { recursive: true });
    const job = await slurm.output("scontrol", "show", "job", `${shardsJob}_3`);
    for (const fact of ["Partition=other", "OverSubscribe=NO", "Requeue=1", "TimeLimit=00:31:00", title])
      expect(job).toContain(fact);
    expect(await slurm.output("scontrol", "show", "job", mergeJob)).toContain(
      `Dependency=afterany:${shardsJob}`,
    );

    const first = join(out, "_slurm", "shard-1");
    await until(() => trialsIn(first).length > 0);
    await slurm.output("scontrol", "requeue", `${shardsJob}_1`);
    const before = trialsIn(first);
    await until(
      async () => (await slurm.output("squeue", "-h", "-j", `${shardsJob}_1`, "-o", "%t")) === "PD",
    );
    // Slurm would let two minutes pass.
    await slurm.output("scontrol", "update", `JobId=${shardsJob}_1`, "StartTime=now");
    await slurm.drained();

    const log = readFileSync(`${first}.log`, "utf8");
    expect(log.match(/^quicgap: on node1$/gm), log).toHaveLength(2);
    expect(before.length).toBeLessThan(4);
    expect(trialsIn(first).slice(0, before.length)).toEqual(before);

    const trials = trialsIn(out);
    expect(
      trials.map(({ status }) => status),
      mergeLog(out),
    ).toEqual(Array(12).fill("ok"));
    expect(new Set(trials.map(({ id }) => id)).size).toBe(12);
    expect(new Set(trials.map(({ metrics }) => metrics.bodyBytes))).toEqual(new Set([8e6]));
    const { study, machines } = readJson(out, "run.json");
    expect(study.title).toBe(title);
    expect(machines.map(({ host }) => host)).toEqual([NODE]);
    expect(readJson(out, "summary.json").comparisons[0].n).toBe(6);
    expect(mergeLog(out)).not.toContain("warning");
  });

  test("a suite's shard that cannot run is named with its node and the cause, and the merge still follows", async () => {
    const dir = newFolder();
    studyIn(dir);
    writeFileSync(join(dir, "suite.yaml"), "studies: {a: s, b: s}\n");
    const out = join(dir, "run");
    const { shardsJob, mergeJob } = await submit(join(dir, "suite.yaml"), out, [
      ...["--slurm", "2", "--rounds", "1", "--sbatch", "hold"],
    ]);
    rmSync(join(out, "_slurm", "study-1", "traces"), { recursive: true });
    await slurm.output("scontrol", "release", `${shardsJob}_1`);
    await until(
      async () => (await slurm.output("squeue", "-h", "-r", "-j", shardsJob)).split("\n").length === 1,
    );
    cpSync(join(out, "_slurm", "study-2", "traces"), join(out, "_slurm", "study-1", "traces"), {
      recursive: true,
    });
    await slurm.output("scontrol", "release", `${shardsJob}_2,${mergeJob}`);
    await slurm.drained();

    expect(mergeLog(out)).toMatch(
      /shard 1 of 2 did not finish on node1.*\n.*error: shard 1 of 2 on node1: .*walk\.csv/,
    );
    expect(mergeLog(out)).toContain("sbatch --array=1 shard.sh");
    const { trials, notes } = readJson(out, "summary.json");
    expect(trials).toEqual({ ok: 2, failed: 0, pending: 2 });
    expect(notes).toContain("Shard 1 of 2 is missing.");
  });

  test("a node without a toolbox or a way to make one says so", async () => {
    const dir = newFolder();
    const out = join(dir, "run");
    const { shardsJob, mergeJob } = await submit(studyIn(dir), out, ["--slurm", "1", "--sbatch", "hold"], {
      env: { QUICGAP_HOME: join(dir, "cache") },
    });
    writeFileSync(join(dir, "cache"), "");
    await slurm.output("scontrol", "release", `${shardsJob},${mergeJob}`);
    await slurm.drained();
    expect(mergeLog(out)).toMatch(/error: shard 1 of 1 on node1: .*cache/);
    expect(mergeLog(out)).toContain("no shard began");
  });

  test("a job that Slurm refuses is an error with the host and Slurm's reason, and leaves nothing", async () => {
    const dir = newFolder();
    const out = join(dir, "run");
    const words = ["study", studyIn(dir), "--slurm", "2", "--sbatch", "partition=nowhere", "--out", out];
    const { status, stderr } = await slurm.quicgap(words);
    expect(status).toBe(3);
    expect(stderr).toMatch(/sbatch on node1 did not submit the shards: .*[Ii]nvalid partition/);
    expect(existsSync(out)).toBe(false);
    expect(await slurm.output("squeue", "--noheader")).toBe("");
  });
});
