import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  newFolder,
  QUICGAP,
  quicgap,
  readJson,
  start,
  startProgram,
  study,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";

/** With a name and a machine's lock of its own, and the same cache: a cluster's node. */
function onNode(host, ...words) {
  const script = 'hostname "$0" && ip link set lo up && exec "$@"';
  return startProgram(["unshare", "--uts", "--net", "sh", "-c", script, host, ...QUICGAP, ...words]).done;
}

test("shards run what their dry runs say, resume, and merge into the whole study with its gate", async () => {
  // A gate that trips on every verdict, and so in any shard that judged it.
  const words =
    "download --size 2MB --link 40mbit --rounds 3 --capture --fail-on better,worse,equivalent,undecided";
  const dirs = [1, 2].map(() => join(newFolder(), "shard"));
  const first = start(words, "--shard", "1/2", "--out", dirs[0]);
  await until(() => trialsIn(dirs[0]).length > 0);
  process.kill(first.pid, "SIGINT");
  expect((await first.done).status).toBe(130);
  expect((await quicgap("resume", dirs[0])).status).toBe(0);
  expect((await quicgap(words, "--shard", "2/2", "--out", dirs[1])).status).toBe(0);
  const planned = JSON.parse((await quicgap(words, "--shard", "1/2", "--dry-run", "--json")).stdout);
  expect(
    trialsIn(dirs[0])
      .map(({ id }) => id)
      .sort(),
  ).toEqual(planned.shard.trials.sort());
  expect(planned.trialCount).toBe(planned.shard.trials.length);

  const { dir, trials } = await study(4, "merge", ...dirs);
  expect(trials.map(({ purpose, status }) => `${purpose} ${status}`).sort()).toEqual([
    ...Array(2).fill("capture ok"),
    ...Array(6).fill("measure ok"),
  ]);
  expect(readJson(dir, "summary.json").comparisons[0].n).toBe(3);
});

test("an empty shard is a finished run", async () => {
  const { trials, stdout } = await study(0, "download --size 1MB --rounds 1 --shard 2/2");
  expect(trials).toEqual([]);
  expect(stdout).toContain("This is shard 2 of 2, which has no trial");
});

test.skipIf(withoutRoot)(
  "two nodes share a cache, and a third finishes their merge without making a pair of two",
  async () => {
    const dir = newFolder();
    const words = "download --size 4MB --link 40mbit --rounds 4".split(" ");
    const [one, two, out] = ["1", "2", "out"].map((name) => join(dir, name));
    const ended = await Promise.all([
      onNode("node1", ...words, "--shard", "1/2", "--out", one),
      onNode("node2", ...words, "--shard", "2/2", "--out", two),
    ]);
    expect(
      ended.map(({ status }) => status),
      ended.map(({ stderr }) => stderr).join(),
    ).toEqual([0, 0]);

    const log = join(two, "trials.jsonl");
    writeFileSync(log, readFileSync(log, "utf8").replace(/.*\n$/, ""));
    expect((await quicgap("merge", one, two, "--out", out)).status).toBe(1);
    const resumed = await onNode("node3", "resume", out, "--json");
    const { trials, comparisons, notes } = JSON.parse(resumed.stdout);
    expect(trials).toEqual({ ok: 8, failed: 0, pending: 0 });
    expect(comparisons[0].n).toBe(3);
    expect(notes).toEqual(["The comparisons leave out 1 pair whose two trials ran on different machines."]);
    const hosts = new Map(readJson(out, "run.json").machines.map(({ id, host }) => [id, host]));
    expect(
      trialsIn(out)
        .map(({ machine }) => hosts.get(machine))
        .sort()
        .join(),
    ).toBe("node1,node1,node1,node1,node2,node2,node2,node3");
  },
);

test("a suite's shards calibrate once, and merge into a suite", async () => {
  const dir = newFolder();
  writeFileSync(join(dir, "s.yaml"), "workload: download\nfactors: {size: 1MB, link: 40mbit}\nrounds: 1\n");
  writeFileSync(join(dir, "suite.yaml"), "calibrate: {link: 40mbit, rounds: 1}\nstudies: {a: s, b: s}\n");
  const shards = [];
  for (const shard of ["1/2", "2/2"])
    shards.push(await study(0, "study --json", join(dir, "suite.yaml"), "--shard", shard));
  expect(shards.map(({ stdout }) => JSON.parse(stdout).trials)).toMatchObject([
    { ok: 0, pending: 0 },
    { ok: 4, pending: 0 },
  ]);

  const merged = await study(0, "merge", ...shards.map((shard) => shard.dir));
  expect(merged.stdout).toMatch(/Machines\n.*: 4 trials/);
  expect(readJson(merged.dir, "calibration.json")).toHaveLength(2);
  expect(readJson(merged.dir, "summary.json").trials).toEqual({ ok: 4, failed: 0, pending: 0 });
  const partial = await study(1, "merge", shards[1].dir);
  expect(readJson(partial.dir, "summary.json")).toMatchObject({
    trials: { pending: 2 },
    notes: ["Shard 1 of 2 is missing."],
  });
});
