import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { strangersOn } from "../bench/process-tree.js";
import { caughtMidway, expectFailedAlone, expectNothingLeft, named, titled } from "./interruption.fixture.js";
import { newFolder, quicgap, readJson, trialsIn, withoutRoot } from "./quicgap.fixture.js";

async function expectResumeCompletes(dir) {
  const before = readFileSync(join(dir, "trials.jsonl"), "utf8");
  expect(before).not.toBe("");
  expect((await quicgap("resume", dir)).status).toBe(0);
  expect(readFileSync(join(dir, "trials.jsonl"), "utf8").startsWith(before)).toBe(true);
  const trials = trialsIn(dir);
  expect(trials.map(({ round, factors, status }) => `${round} ${factors.protocol} ${status}`).sort()).toEqual(
    ["1 h2 ok", "1 h3 ok", "2 h2 ok", "2 h3 ok"],
  );
  expect(readJson(dir, "summary.json").trials).toEqual({ ok: 4, failed: 0, pending: 0 });
}

test("Ctrl-C keeps the finished trials, blames no client, and says how to go on", async () => {
  const { run, dir, tree } = await caughtMidway();
  process.kill(run.pid, "SIGINT");
  expect(await run.done).toMatchObject({
    status: 130,
    stderr: expect.stringContaining(`quicgap resume ${dir}`),
  });
  await expectNothingLeft(tree);
  await expectResumeCompletes(dir);
});

test.each([
  ["quicgap itself", (tree) => tree[0], null],
  ["the maker of a namespace", named("unshare"), 3],
  ["the first process of a namespace", (tree) => tree.findLast(({ name }) => name === "cat"), 3],
])("SIGKILL of %s leaves nothing running, and resume completes the run", async (_what, pick, status) => {
  const { run, dir, tree } = await caughtMidway();
  process.kill(pick(tree).pid, "SIGKILL");
  expect((await run.done).status).toBe(status);
  await expectNothingLeft(tree);
  await expectResumeCompletes(dir);
});

test.each([
  ["the client", named("curl"), /curl was killed/],
  [
    "the client's container",
    (tree) => tree.find(({ name, command }) => name === "nsenter" && command.includes(" curl ")),
    /curl was killed/,
  ],
  ["the server", titled("nginx: master"), /nginx was killed|curl failed/],
  ["the sink", named("quicgap-sink"), /sink was killed/],
])("SIGKILL of %s fails that trial alone", async (_what, pick, error) => {
  const caught = await caughtMidway();
  process.kill(pick(caught.tree).pid, "SIGKILL");
  await expectFailedAlone(caught, error);
});

test("SIGKILL of a probe costs its own metrics and nothing else", async () => {
  const { run, dir, tree } = await caughtMidway();
  process.kill(named("quicgap-sample")(tree).pid, "SIGKILL");
  expect((await run.done).status).toBe(0);
  const { metrics, absent } = trialsIn(dir)[1];
  expect(metrics).toHaveProperty("goodputMbps");
  expect(metrics).not.toHaveProperty("receiverCpuS");
  expect(absent.receiverCpuS).toMatch(/SIGKILL/);
});

test.skipIf(withoutRoot)(
  "a full disk stops the run, and resume completes it once there is room",
  async () => {
    const disk = newFolder();
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "small", disk]);
    onTestFinished(() => void execFileSync("umount", [disk]));
    const { run, dir, tree } = await caughtMidway({ dir: join(disk, "run") });
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, "filler"), Buffer.alloc(bavail * bsize));
    expect(await run.done).toMatchObject({ status: 3, stderr: expect.stringContaining("the disk is full") });
    await expectNothingLeft(tree);
    rmSync(join(disk, "filler"));
    await expectResumeCompletes(dir);
  },
);

test("a resume of a run that is still going waits for it, and runs no trial again", async () => {
  const { run, dir } = await caughtMidway();
  const second = await quicgap("resume", dir);
  expect(second).toMatchObject({ status: 0, stderr: expect.stringContaining("waiting for it to finish") });
  expect((await run.done).status).toBe(0);
  expect(trialsIn(dir)).toHaveLength(4);
});

test("only the client may use the receiver's cores", async () => {
  const { run, dir, tree } = await caughtMidway();
  await run.done;
  const { receiver } = readJson(dir, "run.json").environment.cores;
  expect(named("curl")(tree).cpus).toEqual(receiver);
  expect(strangersOn(receiver, tree, "curl")).toEqual([]);
});
