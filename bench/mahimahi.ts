import { type IperfLoad, iperfCommand, readSeconds } from "../harness/calibrate/iperf.js";
import { lineReader, spawnLocal } from "../harness/process.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { baseLayer, type Layer } from "../harness/toolbox/layer.js";
import { mean } from "../harness/trial/reading.js";

export const mahimahiLayer: Layer = {
  name: "mahimahi",
  title: "Mahimahi",
  parent: baseLayer,
  diskBytes: 400e6,
};

// mm-delay wants to be started by an ordinary user with root's rights, as if it were setuid. It calls
// iptables while it sets up, and today's iptables refuses to run in that way.
const SCRIPT = `
  printf '#!/bin/sh -p\\nexec setpriv --ruid 0 /usr/sbin/iptables-nft "$@"' >/etc/alternatives/iptables
  chmod +x /etc/alternatives/iptables
  sysctl --quiet --write net.ipv4.ip_forward=1 "net.ipv4.tcp_wmem=4096 16384 134217728"
  chmod 1777 /tmp
  iperf3 --server --daemon
  # The sender gets CUBIC from its route, as in the lab, once mm-delay has made that.
  mkfifo -m 666 /tmp/made /tmp/changed
  { cat /tmp/made; ip route change $(ip route) congctl cubic; : >/tmp/changed; } &
  delay=$1; shift
  client=': >/tmp/made; cat /tmp/changed; exec iperf3 --client "$MAHIMAHI_BASE" "$@"'
  exec setpriv --ruid 1000 --rgid 1000 --clear-groups mm-delay "$delay" sh -c "$client" sh "$@"`;

/** iperf3's goodput through `mm-delay`, which may use every core, in a network namespace of its own. */
export async function mahimahiMbps(rttMs: number, test: IperfLoad): Promise<number> {
  const flags = iperfCommand("", test).slice(3);
  const argv = ["sh", "-euc", SCRIPT, "sh", String(rttMs / 2), ...flags];
  const mounts = [
    "--unshare-net",
    "--dev-bind",
    "/dev/net/tun",
    "/dev/net/tun",
    "--tmpfs",
    "/run",
    "--tmpfs",
    "/etc/alternatives",
  ];
  await using shell = spawnLocal(enterLayer({ layer: mahimahiLayer, argv, privileged: true }, mounts));
  const seconds = await readSeconds(
    lineReader("mm-delay", shell),
    test.warmUpS + test.durationS,
    async () => {},
  );
  return mean(seconds.slice(test.warmUpS).map(({ mbps }) => mbps));
}
