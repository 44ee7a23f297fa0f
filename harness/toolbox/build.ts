import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { MachineError, messageOf } from "../errors.js";
import { packagePath } from "../package-root.js";
import { describeExit, type Process, spawnLocal } from "../process.js";
import type { Progress } from "../progress.js";
import { roughBytes } from "../rough.js";
import { unlessAborted } from "../waiting.js";
import { cacheHome, freeDiskBytes, makeCacheFolder, ownName, settle } from "./cache.js";
import { containerFlags } from "./container.js";
import { type HostNetwork, hostNetwork } from "./host-network.js";
import { type Layer, layerPath, missingLayers, prerequisitesOf } from "./layer.js";
import { inLanes } from "./schedule.js";

/** Downloads and unpacking need room beyond the finished layers. */
const WORKING_BYTES = 500e6;
/** Installing packages keeps one core busy at most, so several layers are built at once. */
const LANE_COUNT = 3;
const UNFINISHED = ownName("unfinished");

interface Build {
  /** Removed afterwards, or by the next build if this one is killed. */
  readonly folder: string;
  readonly network: HostNetwork;
  /** Waits for a program to succeed, passing on what it prints. */
  finish(name: string, started: Process, quietStdout?: boolean): Promise<void>;
}

async function bootstrap(build: Build, tree: string): Promise<void> {
  const { aptOptions, caBundle, mirror } = build.network;
  const options = [...aptOptions, ...(caBundle ? [`Acquire::https::CaInfo "${caBundle}";`] : [])];
  mkdirSync(tree);
  await using mmdebstrap = spawnLocal(
    [
      ...["mmdebstrap", "--variant=apt", "--include=fakeroot", "--format=tar"],
      ...options.map((option) => `--aptopt=${option}`),
      ...["trixie", "-", ...(mirror ? [mirror] : [])],
    ],
    { stopSignal: "SIGTERM" },
  );
  // Through tar, every file belongs to the user, who could otherwise not delete the tree.
  await using tar = spawnLocal([
    ...["tar", "-x", "-C", tree, "--no-same-owner", "--no-same-permissions"],
    ...["--exclude=./dev/*", "--exclude=./etc/apt/apt.conf.d/99mmdebstrap"],
  ]);
  mmdebstrap.stdout.pipe(tar.stdin);
  await Promise.all([build.finish("mmdebstrap", mmdebstrap, true), build.finish("tar", tar)]);
}

async function copyLayer(build: Build, layer: Layer, tree: string): Promise<void> {
  const from = layerPath(layer);
  mkdirSync(tree);
  // dpkg replaces the files of /usr by renaming, so those can be shared; others are edited in place.
  const others = readdirSync(from).filter((name) => name !== "usr");
  await build.finish("cp", spawnLocal(["cp", "-a", "--link", join(from, "usr"), tree]));
  await build.finish("cp", spawnLocal(["cp", "-a", ...others.map((name) => join(from, name)), tree]));
}

async function provision(build: Build, layer: Layer, tree: string): Promise<void> {
  const { aptOptions, caBundle, cargoConfig, env, mirror, securityMirror } = build.network;
  const aptConfig = join(build.folder, "apt.conf");
  const caOption = caBundle ? ['Acquire::https::CaInfo "/run/ca.crt";'] : [];
  writeFileSync(aptConfig, [...aptOptions, ...caOption, 'APT::Sandbox::User "root";', ""].join("\n"));
  for (const name of ["hosts", "resolv.conf"]) {
    rmSync(join(tree, "etc", name), { force: true });
    writeFileSync(join(tree, "etc", name), "");
  }
  // Copies, since even root cannot enter another user's home folder from inside a user namespace.
  const copyOf = (from: string | undefined, name: string): string | undefined => {
    const copy = join(build.folder, "inputs", name);
    if (from)
      cpSync(from, copy, {
        recursive: true,
        dereference: true,
        filter: (path) => basename(path) !== "target",
      });
    return from && copy;
  };
  const mounts: [from: string | undefined, to: string][] = [
    [copyOf(packagePath("docker"), "docker"), "/run/quicgap/docker"],
    [copyOf(packagePath("native"), "native"), "/run/quicgap/native"],
    [aptConfig, "/run/apt.conf"],
    [copyOf(caBundle, "ca.crt"), "/run/ca.crt"],
    [copyOf(cargoConfig, "cargo.toml"), "/tmp/.cargo/config.toml"],
    ["/etc/hosts", "/etc/hosts"],
    ["/etc/resolv.conf", "/etc/resolv.conf"],
  ];
  await using recipe = spawnLocal([
    ...["bwrap", "--bind", tree, "/", "--proc", "/proc", "--tmpfs", "/run"],
    // One user, with or without root; fakeroot lets packages believe that they gave files to others.
    ...["--unshare-user", "--uid", "0", "--gid", "0", "--cap-drop", "ALL"],
    ...containerFlags({
      ...env,
      APT_CONFIG: "/run/apt.conf",
      FAKEROOTDONTTRYCHOWN: "1",
      ...(caBundle ? { CARGO_HTTP_CAINFO: "/run/ca.crt" } : {}),
      ...(mirror ? { SECURITY_MIRROR: securityMirror ?? "" } : {}),
    }),
    ...mounts.flatMap(([from, to]) => (from ? ["--ro-bind-try", from, to] : [])),
    ...["--", ...(layer.builtWith ? [] : ["fakeroot"]), "sh", "/run/quicgap/docker/provision.sh", layer.name],
  ]);
  await build.finish("the recipe", recipe);
}

async function assemble(build: Build, layer: Layer): Promise<void> {
  const tree = join(build.folder, "tree");
  if (layer.parent) await copyLayer(build, layer.parent, tree);
  else await bootstrap(build, tree);

  if (layer.builtWith) {
    const workshop = join(build.folder, "workshop");
    await copyLayer(build, layer.builtWith, workshop);
    await provision(build, layer, workshop);
    await build.finish("cp", spawnLocal(["cp", "-a", join(workshop, "opt"), tree]));
  } else {
    await provision(build, layer, tree);
  }
  // On disk before it gets its name, and before writing it back can disturb a measurement.
  await build.finish("sync", spawnLocal(["sync", "--file-system", tree]));
  settle(tree, layerPath(layer));
}

async function buildLayer(layer: Layer, detail: (text: string) => void, signal: AbortSignal): Promise<void> {
  const folder = join(makeCacheFolder("layers"), UNFINISHED, layer.name);
  const log: string[] = [];
  const finish: Build["finish"] = async (name, started, quietStdout) => {
    await using running = started;
    for (const input of quietStdout ? [running.stderr] : [running.stdout, running.stderr]) {
      createInterface({ input }).on("line", (line) => {
        log.push(line);
        detail(line);
      });
    }
    const status = await unlessAborted(running.exited, signal);
    if (status !== 0) throw new Error(describeExit(name, status, running.log()));
  };
  try {
    mkdirSync(folder, { recursive: true });
    await assemble({ folder, network: hostNetwork(), finish }, layer);
  } catch (error) {
    signal.throwIfAborted();
    throw new MachineError(
      `the toolbox layer "${layer.name}" could not be built: ${messageOf(error)}`,
      ...log.slice(-15).map((line) => `| ${line}`),
      "Check the network and `quicgap doctor`. QUICGAP_DEBIAN_MIRROR names another Debian mirror.",
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Builds those of the layers that the cache lacks. The caller holds the machine's lock. */
export async function buildLayers(
  layers: readonly Layer[],
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const missing = missingLayers(layers);
  const neededBytes = missing.reduce(
    (sum, layer) => sum + layer.diskBytes,
    Math.min(missing.length, LANE_COUNT) * WORKING_BYTES,
  );
  const freeBytes = freeDiskBytes(cacheHome());
  if (missing.length > 0 && neededBytes > freeBytes) {
    throw new MachineError(
      `the toolbox needs ${roughBytes(neededBytes)} more, and ${cacheHome()} has ${roughBytes(freeBytes)} free`,
      "Free some space, or set QUICGAP_HOME to a folder on a larger disk.",
    );
  }
  if (missing.length === 0) return;
  const discard = (): void =>
    rmSync(join(makeCacheFolder("layers"), UNFINISHED), { recursive: true, force: true });
  let begun = 0;
  discard();
  await inLanes(missing, prerequisitesOf, LANE_COUNT, (layer, failed) => {
    begun += 1;
    return progress.step(`toolbox ${begun}/${missing.length}: ${layer.title}`, (detail) =>
      buildLayer(layer, detail, AbortSignal.any([signal, failed])),
    );
  }).finally(discard);
}
