import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { allProcesses, processTree } from "../bench/process-tree.js";
import { packagePath } from "../harness/package-root.js";
import { cachePath, ownName } from "../harness/toolbox/cache.js";
import { baseLayer, layerPath } from "../harness/toolbox/layer.js";
import {
  newFolder,
  QUICGAP,
  quicgap,
  readJson,
  startProgram,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";

function withCache(home, ...args) {
  return startProgram([...QUICGAP, ...args], { env: { ...process.env, QUICGAP_HOME: home } });
}

/** Runs quicgap as nobody, who sees node, the checkout and the toolbox through mounts of its own. */
async function asNobody(args, env = {}) {
  const home = newFolder();
  for (const name of ["checkout", "quicgap-layers"]) mkdirSync(join(home, name));
  writeFileSync(join(home, "node"), "");
  chmodSync(home, 0o777);
  const script = `mount --bind "$1" checkout && mount --bind "$2" quicgap-layers && mount --bind "$3" node && shift 3 &&
    exec setpriv --reuid 65534 --regid 65534 --clear-groups env "$@"`;
  const variables = Object.entries({ QUICGAP_HOME: home, ...env }).map(([name, value]) => `${name}=${value}`);
  const argv = [
    packagePath(),
    cachePath("layers"),
    process.execPath,
    ...variables,
    "./node",
    "checkout/bin/quicgap.js",
    ...args,
  ];
  return {
    home,
    ...(await startProgram(["unshare", "--mount", "sh", "-c", script, "sh", ...argv], { cwd: home }).done),
  };
}

test("doctor finds no problem on a machine that runs the tests", async () => {
  const { status, stdout } = await quicgap("doctor --json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout).findings.at(-1).text).toMatch(/^the lab works/);
});

test("list names every client and the built-in study", async () => {
  const { clients, studies } = JSON.parse((await quicgap("list --json")).stdout);
  expect(clients.map(({ name }) => name)).toEqual([
    "curl",
    "chromium",
    "firefox",
    "ngtcp2",
    "quiche",
    "load",
  ]);
  expect(studies.map(({ name }) => name)).toContain("first-look");
});

test.skipIf(withoutRoot)("without root the lab runs, and says what it could not do", async () => {
  const { home, status, stdout, stderr } = await asNobody(
    "download --client curl,chromium --size 2MB --link 50mbit --rtt 10ms --loss 0.01% --rounds 1 --out run".split(
      " ",
    ),
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/reduced/i);
  const { fidelity, fidelityNotes } = readJson(home, "run", "run.json").environment;
  expect(fidelity).toBe("reduced");
  expect(fidelityNotes.join(" ")).toMatch(/without root/);
  const trials = trialsIn(join(home, "run"));
  expect(trials).toHaveLength(4);
  for (const { metrics } of trials) expect(metrics.goodputMbps).toBeLessThan(50);
});

test.skipIf(withoutRoot)("without the right to install, it prints the one command to run", async () => {
  const PATH = newFolder();
  chmodSync(PATH, 0o755);
  for (const program of ["apt-get", "unshare", "nsenter", "setpriv", "taskset", "mount", "true"]) {
    symlinkSync(
      execFileSync("sh", ["-c", 'which "$1"', "sh", program], { encoding: "utf8" }).trim(),
      join(PATH, program),
    );
  }
  const command = "sudo apt-get update && sudo apt-get install --yes bubblewrap\n";
  expect(await asNobody(["download"], { PATH })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(command),
  });
  expect(await asNobody(["doctor"], { PATH })).toMatchObject({
    status: 3,
    stdout: expect.stringContaining(command),
  });
});

test("a build that is killed leaves no layer and no process", async () => {
  const home = newFolder();
  const layers = join(home, "quicgap-layers");
  mkdirSync(layers);
  execFileSync("cp", ["-a", layerPath(baseLayer), layers]);
  const build = withCache(home, "setup", "curl");
  const tree = await until(() => {
    const now = processTree(build.pid);
    return now.some(({ name }) => name === "apt-get") && now;
  });
  process.kill(build.pid, "SIGKILL");
  await expect
    .poll(() => allProcesses().filter(({ pid }) => tree.some((was) => was.pid === pid)), { timeout: 10_000 })
    .toEqual([]);
  expect(readdirSync(layers).sort()).toEqual([basename(layerPath(baseLayer)), ownName("unfinished")]);
  const listed = JSON.parse((await withCache(home, "list", "--json").done).stdout).layers;
  expect(listed.filter(({ built }) => built).map(({ name }) => name)).toEqual(["base"]);
});

test("clean removes the cache and nothing else in its folder", async () => {
  const home = newFolder();
  mkdirSync(join(home, "quicgap-layers", "old"), { recursive: true });
  writeFileSync(join(home, "thesis.tex"), "");
  expect((await withCache(home, "clean").done).status).toBe(0);
  expect(existsSync(join(home, "quicgap-layers"))).toBe(false);
  expect(readdirSync(home)).toEqual(["thesis.tex"]);
});
