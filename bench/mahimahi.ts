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

// mm-delay wants to be started by an ordinary user with root's rights, as if it were setuid.
const SCRIPT = `
  sysctl --quiet --write net.ipv4.ip_forward=1 "net.ipv4.tcp_wmem=4096 16384 134217728"
  iperf3 --server --daemon
  delay=$1; shift
  exec setpriv --ruid 1000 --rgid 1000 --clear-groups mm-delay "$delay" sh -c 'exec iperf3 --client "$MAHIMAHI_BASE" "$@"' sh "$@"`;

/** iperf3's goodput through `mm-delay`, which may use every core, in a network namespace of its own. */
export async function mahimahiMbps(rttMs: number, test: IperfLoad): Promise<number> {
  const flags = iperfCommand("", test).slice(3);
  const argv = ["sh", "-euc", SCRIPT, "sh", String(rttMs / 2), ...flags];
  const mounts = ["--unshare-net", "--dev-bind", "/dev/net/tun", "/dev/net/tun", "--tmpfs", "/run"];
  await using shell = spawnLocal(enterLayer({ layer: mahimahiLayer, argv, privileged: true }, mounts));
  const seconds = await readSeconds(
    lineReader("mm-delay", shell),
    test.warmUpS + test.durationS,
    async () => {},
  );
  return mean(seconds.slice(test.warmUpS).map(({ mbps }) => mbps));
}
