import { execFileSync } from "node:child_process";
import { chownSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { allProcesses, processTree } from "../bench/process-tree.js";
import { LAB_FLAGS } from "../harness/machine/engine-commands.js";
import { isOnPath } from "../harness/machine/host-packages.js";
import { packagePath } from "../harness/package-root.js";
import { layerPath, nativeLayer } from "../harness/toolbox/layer.js";
import { importDebian, privatePodman } from "./podman.fixture.js";
import {
  download,
  newFolder,
  QUICGAP,
  readJson,
  startProgram,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";
import { PROTOCOLS, privateNetwork } from "./serve.fixture.js";

const BUILD_LIMIT_MS = 30 * 60_000;
const USER = { uid: 4321, gid: 4322 };
const SMALL = "--size 2MB --link 200mbit --rounds 1";

function usersFolder() {
  const folder = newFolder();
  chownSync(folder, USER.uid, USER.gid);
  return folder;
}

function ownersIn(folder) {
  const stats = readdirSync(folder, { recursive: true }).map((name) => lstatSync(join(folder, name)));
  return [...new Set(stats.map(({ uid, gid }) => `${uid}:${gid}`))];
}

describe.skipIf(withoutRoot || !(isOnPath("podman") || process.env.CI))("under Podman", () => {
  let engine;
  let started;
  let layers;

  /** `quicgap container`, with the image that is already built. */
  function inContainer(cwd, words) {
    const env = { ...engine.env, QUICGAP_ENGINE: "podman", QUICGAP_IMAGE: "quicgap" };
    return startProgram([...QUICGAP, "container", ...words.split(" ")], { cwd, env });
  }

  beforeAll(async () => {
    engine = privatePodman();
    await importDebian(engine.env, "localhost/trixie");
    const env = {
      ...engine.env,
      QUICGAP_ENGINE: "podman",
      QUICGAP_BASE_IMAGE: "localhost/trixie",
      QUICGAP_IMAGE_COMPILED: "nginx",
    };
    const argv = ["npm", "--prefix", packagePath(), "start", "--silent", "--", "--dry-run", "--json"];
    started = await startProgram(argv, { cwd: newFolder(), env }).done;
    if (started.status !== 0) throw new Error(started.stderr.slice(-4000));
    // The Rust programs are most of a build. This machine's own are found there, as the recipe has the same hash.
    layers = join(
      engine.podman("volume", "inspect", "--format={{.Mountpoint}}", "quicgap"),
      "quicgap-layers",
    );
    mkdirSync(layers, { recursive: true });
    execFileSync("cp", ["-a", layerPath(nativeLayer), layers]);
  }, BUILD_LIMIT_MS);
  afterAll(() => engine?.remove());

  test("npm start builds the image, and runs the first study in it", () => {
    expect(started.stderr).toContain("building the image with podman");
    expect(JSON.parse(started.stdout).study.title).toMatch(/^A first look/);
  });

  test("the manual's line measures as this machine does, and the results are the user's", async () => {
    const manual = readFileSync(packagePath("docs", "containers.md"), "utf8");
    const [line] = /^docker run (.*\\\n)*.*/m.exec(manual);
    for (const flag of LAB_FLAGS) expect(line).toContain(flag);
    const folder = usersFolder();
    writeFileSync(join(folder, "of-root"), "");
    const script = `${line.replace("docker", "podman").replace(" -it ", " ")} download ${SMALL} --rtt 10ms --out run`;
    const { status, stderr } = await startProgram(["sh", "-c", script], { cwd: folder, env: engine.env })
      .done;
    expect(status, stderr).toBe(0);
    expect(stderr).toContain("toolbox, from the image: nginx");
    expect(stderr).not.toMatch(/^toolbox \d/m);

    const dir = join(folder, "run");
    const trials = trialsIn(dir);
    expect(
      trials.map((trial) => [trial.status, trial.observedProtocol, trial.metrics.bodyBytes]).sort(),
    ).toEqual([
      ["ok", "h2", 2e6],
      ["ok", "h3", 2e6],
    ]);
    const local = await download(SMALL);
    const facts = (path) => {
      const { fidelityNotes, cores } = readJson(path, "run.json").environment;
      // A kernel that shares out real time by cgroup gives none to a container.
      return { cores, notes: fidelityNotes.filter((note) => !note.includes("real-time priority")) };
    };
    expect(facts(dir)).toEqual(facts(local.dir));
    for (const { id } of trials)
      expect(readFileSync(join(dir, "raw", id, "cpu.json"), "utf8")).toContain("napi/");
    expect(ownersIn(dir)).toEqual([`${USER.uid}:${USER.gid}`]);
    expect(lstatSync(join(folder, "of-root")).uid).toBe(0);
  });

  test("a layer that the image lacks is built into the volume, and stays there", async () => {
    const words = `download ${SMALL} --protocol h3 --client ngtcp2`;
    const folder = newFolder();
    const first = await inContainer(folder, `${words} --out run`).done;
    expect(first.status, first.stderr).toBe(0);
    expect(first.stderr).toContain("toolbox 1/1: ngtcp2");
    expect(trialsIn(join(folder, "run"))).toMatchObject([{ status: "ok", observedProtocol: "h3" }]);
    expect(readdirSync(layers).join()).toContain("ngtcp2-");
  });

  test("with process ids of its own and a quota it says so, and a signal to process 1 stops it cleanly", async () => {
    const folder = usersFolder();
    const flags = ["--privileged", "--network=host", "--cpus=1.5", "-v", "quicgap:/var/cache/quicgap"];
    const words = "download --size 1MB --link 20mbit --rounds 200 --out run".split(" ");
    const argv = ["podman", "run", "--rm", ...flags, "-v", `${folder}:/work`, "quicgap", ...words];
    const run = startProgram(argv, { env: engine.env });
    await until(() => trialsIn(join(folder, "run")).length > 0);
    process.kill(run.pid, "SIGINT");
    expect(await run.done).toMatchObject({
      status: 130,
      stderr: expect.stringContaining("quicgap resume run"),
    });
    const { fidelity, fidelityNotes } = readJson(folder, "run", "run.json").environment;
    expect(fidelity).toBe("reduced");
    expect(fidelityNotes.join(" ")).toMatch(
      /without --pid=host.*quota of 1\.5 cores.*receive work runs on the sender's/,
    );
    expect(ownersIn(folder)).toEqual([`${USER.uid}:${USER.gid}`]);
  });

  test("Ctrl-C reaches the container through quicgap, and a local run waits for it until then", async () => {
    const folder = newFolder();
    const run = inContainer(folder, "download --size 1MB --link 20mbit --rounds 200 --out run");
    await until(() => trialsIn(join(folder, "run")).length > 0);
    const pids = processTree(Number(engine.podman("ps", "--format={{.Pid}}"))).map(({ pid }) => pid);
    const local = startProgram([...QUICGAP, "setup", "curl"]);
    await until(() => local.output.stderr.includes("another quicgap is using this machine"));
    process.kill(run.pid, "SIGINT");
    expect((await run.done).status).toBe(130);
    expect((await local.done).status).toBe(0);
    expect(engine.podman("ps", "--all", "--quiet")).toBe("");
    expect(allProcesses().filter(({ pid }) => pids.includes(pid))).toEqual([]);
  });

  test("results that would vanish with the container are refused", async () => {
    expect(await inContainer(newFolder(), "download --out /tmp/run").done).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("would be lost with it"),
    });
  });

  test("a container without rights is told which flag it lacks", async () => {
    const argv = [
      "podman",
      "run",
      "--rm",
      "--network=none",
      "-v",
      `${newFolder()}:/work`,
      "quicgap",
      "download",
    ];
    expect(await startProgram(argv, { env: engine.env }).done).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("--privileged"),
    });
  });

  test("the compose file serves a file and a mirror over both protocols", async () => {
    const [{ enter, curl }, folder] = [await privateNetwork("192.0.2.1"), newFolder()];
    writeFileSync(join(folder, "index.html"), "<title>mine</title>");
    const asked = {
      QUICGAP_NAME: "192.0.2.1",
      QUICGAP_SERVE: "--size 1MB --site . --json",
      QUICGAP_FOLDER: folder,
    };
    const argv = [...enter, "podman-compose", "--file", packagePath("docker", "compose.yaml")];
    const compose = (...args) => startProgram([...argv, ...args], { env: { ...engine.env, ...asked } }).done;
    onTestFinished(() => compose("down"));
    const { stderr } = await compose("up", "--detach", "--no-build");
    expect(stderr).not.toContain("Error:");
    const name = engine.podman("ps", "--all", "--quiet");
    const printed = await until(() => /^\{.*^\}/ms.exec(engine.podman("logs", name)));
    const { authority, sections, mirrors } = JSON.parse(printed[0]);
    const pem = (await curl(undefined, authority.url)).body;
    const [file, page] = sections.map(({ links }) => links[0].url);
    for (const [version, flag] of PROTOCOLS) {
      expect(await curl(pem, flag, file)).toMatchObject({ version, status: 200, body: { length: 1e6 } });
      const got = await curl(pem, flag, ...mirrors.curlFlag.split(" "), page);
      expect([got.version, String(got.body)]).toEqual([version, "<title>mine</title>"]);
    }
  });
});

test.skipIf(!isOnPath("podman") && !process.env.CI)(
  "an engine that does not run is named, with its cure",
  async () => {
    const folder = newFolder();
    const env = { ...process.env, QUICGAP_ENGINE: "podman", CONTAINER_HOST: `unix://${folder}/none.sock` };
    const { status, stderr } = await startProgram([...QUICGAP, "container", "doctor"], { env }).done;
    expect([status, stderr]).toEqual([
      3,
      expect.stringMatching(/^error: podman is not running\n.*podman machine start/s),
    ]);
  },
);
