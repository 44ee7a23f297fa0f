import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cpuMask, splitCores, usableCores } from "../harness/lab/cores.js";
import { baseLayer, layerPath } from "../harness/toolbox/layer.js";
import { pollFor } from "../harness/waiting.js";

/** `data` is the network that is measured, through a switch; `login` is one that only SSH takes. */
export const ADDRESSES = {
  alpha: { data: "192.0.2.2", gateway: "192.0.2.1", login: "10.9.1.2", desk: "10.9.1.1" },
  beta: { data: "198.51.100.2", gateway: "198.51.100.1", login: "10.9.2.2", desk: "10.9.2.1" },
};
export const HOSTS = ["alpha", "beta"];

/** Network and mount namespaces that end with this process. */
async function machine() {
  // A fresh sysfs shows its own devices, and would hide the cgroups.
  const script = `set -e; mount -t tmpfs run /run; mkdir /run/sshd /run/cgroup; mount --rbind /sys/fs/cgroup /run/cgroup
    mount -t sysfs sysfs /sys; mount --move /run/cgroup /sys/fs/cgroup; echo; exec cat`;
  const keeper = spawn("setpriv", ["--pdeathsig", "KILL", "unshare", "--net", "--mount", "sh", "-c", script]);
  await once(keeper.stdout, "data");
  const enter = ["nsenter", "--target", String(keeper.pid), "--net", "--mount", `--wd=${process.cwd()}`];
  const PATH = `${process.env.PATH}:/usr/sbin`;
  // This machine may lack ethtool and iptables.
  const tool = `tool() { bwrap --ro-bind ${layerPath(baseLayer)} / --tmpfs /run --cap-add ALL "$@"; }`;
  const run = (commands) =>
    execFileSync("nsenter", [...enter.slice(1), "sh", "-ec", `${tool}\n${commands}`], {
      env: { PATH },
      encoding: "utf8",
    });
  run("ip link set lo up");
  return { keeper, pid: keeper.pid, enter, run };
}

function keyPair(path) {
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path]);
  return readFileSync(`${path}.pub`, "utf8");
}

/**
 * Two hosts with an sshd each, a switch between them, and a desk from which quicgap logs in. The switch's port
 * carries wire-sized packets and the receiver's card merges them, as real ones do.
 */
export async function startHosts(folder) {
  const [desk, between, alpha, beta] = await Promise.all([machine(), machine(), machine(), machine()]);
  const hosts = { alpha, beta };
  const processes = [desk, between, alpha, beta].map(({ keeper }) => keeper);
  writeFileSync(join(folder, "authorized_keys"), keyPair(join(folder, "id")));
  keyPair(join(folder, "other-id"));
  const known = [];
  // A user without rights, whom only the hosts know.
  chmodSync(folder, 0o755);
  writeFileSync(
    join(folder, "passwd"),
    `${readFileSync("/etc/passwd", "utf8")}plain:*:61234:61234::/:/bin/sh\n`,
  );
  for (const [name, host] of Object.entries(hosts)) {
    const { data, gateway, login, desk: deskAddress } = ADDRESSES[name];
    for (const [far, address, device] of [
      [between, gateway, "eth1"],
      [desk, deskAddress, "eth0"],
    ]) {
      far.run(`ip link add ${name} numtxqueues 1 numrxqueues 1 type veth peer name ${device} numtxqueues 1 numrxqueues 1 netns ${host.pid}
        ip address add ${address}/24 dev ${name}; ip link set ${name} addrgenmode none; ip link set ${name} up`);
    }
    host.run(`ip address add ${data}/24 dev eth1; ip address add ${login}/24 dev eth0
      for device in eth0 eth1; do ip link set $device addrgenmode none; ip link set $device up; done
      ip route add default via ${gateway}
      # As on a host with several cards. Its own congestion control is not the one that quicgap claims.
      ip route add default via ${gateway} table 100 congctl reno; ip rule add from ${data} table 100
      tool ethtool -K eth1 tx-tcp-mangleid-segmentation off
      mount --bind ${join(folder, "passwd")} /etc/passwd
      echo 1 >/proc/sys/net/ipv4/conf/all/rp_filter`);
    host.cache = join(folder, name);
    mkdirSync(host.cache);
    known.push(`${name} ${keyPair(join(folder, `${name}-key`))}`);
    const settings = {
      HostKey: join(folder, `${name}-key`),
      AuthorizedKeysFile: join(folder, "authorized_keys"),
      SetEnv: `QUICGAP_HOME=${host.cache}`,
      ...{ PidFile: "none", StrictModes: "no", UsePAM: "no", PasswordAuthentication: "no" },
    };
    const options = Object.entries(settings).flatMap(([key, value]) => ["-o", `${key}=${value}`]);
    const argv = [...host.enter, "/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", ...options];
    processes.push(spawn("setpriv", ["--pdeathsig", "KILL", ...argv], { stdio: "ignore" }));
    const listens = async () => host.run("ss -Hltn sport = :22") || undefined;
    if (!(await pollFor(listens, 30_000))) throw new Error(`the sshd of ${name} did not start`);
  }
  between.run(`echo 1 >/proc/sys/net/ipv4/ip_forward
    tool ethtool -K beta tso off gso off tx-udp-segmentation off tx-gso-list off
    echo ${cpuMask(splitCores(usableCores()).cores.link)} >/sys/class/net/beta/queues/rx-0/rps_cpus`);
  beta.run(`tool ethtool -K eth1 gro on
    echo 100000 >/sys/class/net/eth1/gro_flush_timeout; echo 2 >/sys/class/net/eth1/napi_defer_hard_irqs`);

  writeFileSync(join(folder, "known_hosts"), known.join(""));
  const entry = (name, address, ...lines) => [`Host ${name}`, `HostName ${address}`, ...lines].join("\n  ");
  const configuration = [
    ...HOSTS.map((name) => entry(name, ADDRESSES[name].login, `HostKeyAlias ${name}`)),
    entry("alpha-by-data", ADDRESSES.alpha.data, "HostKeyAlias alpha"),
    entry("alpha-as-plain", ADDRESSES.alpha.login, "HostKeyAlias alpha", "User plain"),
    entry(
      "refusing",
      ADDRESSES.alpha.login,
      "HostKeyAlias alpha",
      `IdentityFile ${join(folder, "other-id")}`,
    ),
    entry("impostor", ADDRESSES.alpha.login, "HostKeyAlias beta"),
    entry("nowhere", "203.0.113.1"),
    `Host * !refusing\n  IdentityFile ${join(folder, "id")}`,
    `Host *\n  UserKnownHostsFile ${join(folder, "known_hosts")}\n  GlobalKnownHostsFile /dev/null\n  IdentitiesOnly yes\n`,
  ];
  writeFileSync(join(folder, "ssh_config"), configuration.join("\n"));
  return {
    ...hosts,
    desk,
    between,
    env: { ...process.env, QUICGAP_SSH_CONFIG: join(folder, "ssh_config") },
    stop() {
      for (const each of processes) each.kill("SIGKILL");
    },
  };
}

/** All that quicgap may change on a host. */
export function stateOf(host) {
  return host.run(`cd /proc/sys/net/ipv4
    grep . tcp_rmem tcp_wmem tcp_no_metrics_save tcp_mtu_probing ip_unprivileged_port_start /sys/class/net/eth1/threaded
    ip -4 route show table all; ip -details link show; ip -4 address show; tc qdisc show; tool ethtool -k eth1
    find /sys/fs/cgroup -maxdepth 2 -name "quicgap-*"
    ss -Hlntu | cut -d' ' -f1 | sort; ls ${host.cache}/quicgap-ends/*/ 2>/dev/null || true`);
}
