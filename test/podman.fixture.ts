import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hostNetwork } from "../harness/toolbox/host-network.js";
import { startProgram } from "./quicgap.fixture.js";

/** A Podman whose images, volumes and state all lie in one folder. `env` makes any `podman` use it. */
export function privatePodman() {
  const folder = mkdtempSync(join(tmpdir(), "quicgap-podman-"));
  const files = {
    CONTAINERS_CONF: `
      [containers]
      default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
      [engine]
      runtime = "runc"
      cgroup_manager = "cgroupfs"
      events_logger = "none"
      lock_type = "file"
      tmp_dir = "${folder}/state"
      [network]
      network_config_dir = "${folder}/networks"`,
    CONTAINERS_STORAGE_CONF: `
      [storage]
      driver = "overlay"
      graphroot = "${folder}/graph"
      runroot = "${folder}/run"`,
  };
  const env = { ...process.env, TMPDIR: join(folder, "tmp") };
  mkdirSync(env.TMPDIR);
  for (const [name, text] of Object.entries(files)) {
    env[name] = join(folder, name);
    writeFileSync(env[name], text);
  }
  const podman = (...args) => execFileSync("podman", args, { env, encoding: "utf8", stdio: "pipe" }).trim();
  const remove = () => {
    podman("rm", "--all", "--force", "--time=0");
    const points = readFileSync("/proc/mounts", "utf8")
      .split("\n")
      .map((line) => line.split(" ")[1]);
    for (const point of points.filter((path) => path?.startsWith(`${folder}/`)).reverse())
      execFileSync("umount", ["--lazy", point]);
    rmSync(folder, { recursive: true, force: true });
  };
  return { env, podman, remove };
}

/** Debian 13 from this machine's mirror, so that no image registry is needed. Its sources are as in Debian's own image. */
export async function importDebian(env, name) {
  const { aptOptions, caBundle, mirror } = hostNetwork();
  const options = [...aptOptions, ...(caBundle ? [`Acquire::https::CaInfo "${caBundle}";`] : [])];
  const argv = [
    ...["--variant=apt", "--format=tar", ...options.map((option) => `--aptopt=${option}`)],
    '--customize-hook=cd "$1/etc/apt" && rm -f apt.conf.d/99mmdebstrap && mv sources.list sources.list.d/debian.list',
    ...["trixie", "-", ...(mirror ? [mirror] : [])],
  ];
  const script = 'mmdebstrap "$@" | podman import - "$0"';
  const { status, stderr } = await startProgram(["bash", "-o", "pipefail", "-c", script, name, ...argv], {
    env: { ...env, TMPDIR: tmpdir() },
  }).done;
  if (status !== 0) throw new Error(stderr);
}
