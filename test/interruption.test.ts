import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { strangersOn } from "../bench/process-tree.js";
import {
  caughtMidway,
  expectNothingLeft,
  expectOnlyFailures,
  named,
  titled,
} from "./interruption.fixture.js";
import {
  duringTransfer,
  newFolder,
  quicgap,
  readJson,
  start,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";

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

test("SIGKILL of the client, its container, the server or the sink fails that trial alone", async () => {
  const victims = [
    [named("curl"), /curl was killed/],
    [
      (tree) => tree.find(({ name, command }) => name === "nsenter" && command.includes(" curl ")),
      /curl was killed/,
    ],
    [titled("nginx: master"), /nginx was killed|curl failed/],
    [named("quicgap-sink"), /sink was killed/],
  ];
  const dir = join(newFolder(), "run");
  const run = start("download --size 2MB --link 16mbit --rounds 5 --out", dir);
  const seen = [];
  for (const [index, [pick]] of victims.entries()) {
    // Every second trial, so that each victim has a whole trial before and after it.
    await until(() => trialsIn(dir).length === 2 * index + 1);
    const tree = await duringTransfer(run);
    process.kill(pick(tree).pid, "SIGKILL");
    seen.push(...tree);
  }
  const errors = victims.flatMap(([, error]) => [null, expect.stringMatching(error)]);
  await expectOnlyFailures({ run, dir, tree: seen }, [...errors, null, null]);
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

describe("a run that is still going", () => {
  let caught;
  beforeAll(async () => {
    caught = await caughtMidway();
  });

  test("keeps a resume of it waiting, which then runs no trial again", async () => {
    const second = await quicgap("resume", caught.dir);
    expect(second).toMatchObject({ status: 0, stderr: expect.stringContaining("waiting for it to finish") });
    expect((await caught.run.done).status).toBe(0);
    expect(trialsIn(caught.dir)).toHaveLength(4);
  });

  test("lets only the client use the receiver's cores", async () => {
    const { run, dir, tree } = caught;
    await run.done;
    const { receiver } = readJson(dir, "run.json").environment.cores;
    expect(named("curl")(tree).cpus).toEqual(receiver);
    expect(strangersOn(receiver, tree, "curl")).toEqual([]);
  });
});
