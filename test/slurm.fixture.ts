import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  closeSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { isOnPath } from "../harness/machine/host-packages.js";
import { QUICGAP, startProgram, until, withoutRoot } from "./quicgap.fixture.js";

export const NODE = "node1";

/** Tests that need Slurm are skipped without it, but never in CI. */
export const withoutSlurm =
  withoutRoot || (!process.env.CI && !["slurmctld", "slurmd", "munged"].every(isOnPath));

function configuration(dir) {
  return `ClusterName=quicgap
SlurmctldHost=${NODE}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=${dir}/munge.socket
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/spool
SlurmctldPidFile=${dir}/slurmctld.pid
SlurmdPidFile=${dir}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=${NODE} NodeAddr=127.0.0.1 CPUs=${availableParallelism()} RealMemory=1000
PartitionName=main Nodes=${NODE} Default=YES State=UP
PartitionName=other Nodes=${NODE} State=UP
`;
}

// The second address is for getaddrinfo, which finds no IPv4 on a machine that has only 127.0.0.1.
const DAEMONS = `set -e
hostname ${NODE}
ip link set lo up
ip address add 127.0.0.2/8 dev lo
daemon() { setpriv --pdeathsig SIGKILL "$@" & }
daemon munged --foreground --force --origin=127.0.0.1 --key-file=munge.key --socket="$PWD/munge.socket" --pid-file=munge.pid --log-file=munge.log --seed-file=munge.seed
until [ -S munge.socket ]; do sleep 0.1; done
daemon slurmctld -D
daemon slurmd -D
echo started
wait`;

/** Slurm's jobs leave the tree of its daemons, but not their namespace. */
function processesIn(namespace) {
  const { ino } = fstatSync(namespace);
  return readdirSync("/proc").filter((name) => {
    try {
      return /^\d+$/.test(name) && statSync(`/proc/${name}/ns/uts`).ino === ino;
    } catch {
      return false;
    }
  });
}

/**
 * A one-node Slurm in namespaces of its own, with loopback alone. Its jobs have this process's files and environment.
 * It has no PID namespace, which would hide the kernel's threads from a lab and so reduce its fidelity.
 */
export async function startSlurm() {
  const dir = mkdtempSync(join(tmpdir(), "quicgap-slurm-"));
  chmodSync(dir, 0o755);
  for (const name of ["state", "spool"]) mkdirSync(join(dir, name));
  writeFileSync(join(dir, "munge.key"), randomBytes(128), { mode: 0o600 });
  writeFileSync(join(dir, "slurm.conf"), configuration(dir));
  // Nothing here uses control groups, and only this plug-in leaves them alone until it is used.
  writeFileSync(join(dir, "cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
  const env = { ...process.env, SLURM_CONF: join(dir, "slurm.conf") };
  const apart = ["unshare", "--net", "--uts"];
  const daemons = startProgram(["setpriv", "--pdeathsig", "SIGKILL", ...apart, "sh", "-c", DAEMONS], {
    cwd: dir,
    env,
  });
  /** Held open, so that no other namespace gets its number. */
  let namespace: number | undefined;
  let isOver = false;
  daemons.done.then(() => {
    isOver = true;
  });

  /** Runs a program as on the login node. */
  const run = (argv, options = {}) =>
    startProgram(["nsenter", "--target", String(daemons.pid), "--net", "--uts", ...argv], {
      ...options,
      env: { ...env, ...options.env },
    }).done;
  const output = async (...argv) => {
    const { status, stdout, stderr } = await run(argv);
    if (status !== 0) throw new Error(`${argv.join(" ")}: exit ${status}\n${stderr}`);
    return stdout.trim();
  };
  const stop = async () => {
    if (!isOver) process.kill(daemons.pid, "SIGKILL");
    if (namespace !== undefined) {
      await until(() => {
        const left = processesIn(namespace);
        if (left.length > 0) spawnSync("sh", ["-c", 'kill -KILL "$@"', "sh", ...left]);
        return left.length === 0;
      });
      closeSync(namespace);
      namespace = undefined;
    }
    rmSync(dir, { recursive: true, force: true });
  };
  const poll = (condition, timeout) => vi.waitUntil(condition, { timeout, interval: 500 });

  try {
    await until(() => isOver || daemons.output.stdout.includes("started"));
    if (isOver) throw new Error("its daemons ended");
    namespace = openSync(`/proc/${daemons.pid}/ns/uts`);
    await poll(
      async () => (await run(["sinfo", "--noheader", "--format=%t"])).stdout.trim() === "idle",
      60_000,
    );
  } catch (error) {
    await stop();
    throw new Error(`Slurm did not start: ${error.message}\n${daemons.output.stderr}`);
  }
  return {
    run,
    output,
    stop,
    quicgap: (words, options) => run([...QUICGAP, ...words], options),
    /** Until no job waits or runs. */
    drained: (timeout = 240_000) => poll(async () => (await output("squeue", "--noheader")) === "", timeout),
  };
}

export function mergeLog(runDir) {
  return readFileSync(join(runDir, "_slurm", "merge.log"), "utf8");
}
