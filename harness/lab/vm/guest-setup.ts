import type { Levels } from "../../study/factor.js";
import { NATIVE_PREFIX } from "../../toolbox/layer.js";
import { SCRATCH } from "../host.js";
import type { Link } from "../link.js";
import { ORIGIN_NETWORK } from "../local/wiring.js";
import { segmentationSwitches } from "../offloads.js";
import { hostSysctl } from "../sysctl.js";
import { tcpCcOf } from "../tcp-cc.js";
import { tcpSettings } from "../tuning.js";
import { CONTENT } from "./guest-host.js";
import { NINE_P_TAG } from "./qemu-arguments.js";
import { type GuestAddresses, QUEUE_PACKETS, TAP_MAC } from "./tap.js";

/** Outside the origins' network, all of which is the guest's own. */
export const LINUX_ADDRESSES: GuestAddresses = { address: "10.77.3.2", gateway: "10.77.3.1" };
export const GUEST_DEVICE = "eth0";
export const CONGESTION_CONTROLS = ["reno", "cubic", "bbr"];

/** The tuning is disclosed in terms of this machine's values, so the guest gets the same. */
const INHERITED = ["rmem_max", "wmem_max", "rmem_default", "wmem_default", "somaxconn"];

/** Gives each tree what bubblewrap would. Its arguments are the tree of the native programs, and then all trees. */
export const MOUNT_TREES = `
hostname localhost
mkdir -p /share /tmp ${SCRATCH}
# With this cache a file that was read once is served from the guest's memory.
mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=512000 ${NINE_P_TAG} /share
mount -t tmpfs tmp /tmp
mount -t tmpfs scratch ${SCRATCH}
ln -s /share/layers /layers
ln -s /proc/self/fd /dev/fd
native=$1
shift
for tree; do
  for folder in /dev /proc /sys /tmp ${SCRATCH}; do mount -o bind $folder "$tree$folder"; done
  mount -o bind "$native${NATIVE_PREFIX}" "$tree${NATIVE_PREFIX}"
  [ ! -d /share${CONTENT} ] || mount -o bind /share${CONTENT} "$tree${CONTENT}"
done
`;

export type Step = readonly [argv: readonly string[], input?: string];

function batch(program: string, lines: readonly string[]): Step {
  return [[program, "-batch", "-"], `${lines.join("\n")}\n`];
}

function sysctls(lines: readonly string[]): Step {
  return [["sysctl", "--quiet", "--load=-"], `${lines.join("\n")}\n`];
}

/** As the local lab sets up its sender. */
export function bootSteps(): Step[] {
  const { address, gateway } = LINUX_ADDRESSES;
  return [
    batch("ip", [
      "link set lo up",
      `link set ${GUEST_DEVICE} addrgenmode none`,
      `address add ${address}/24 dev ${GUEST_DEVICE}`,
      `link set ${GUEST_DEVICE} up`,
      `neighbour add ${gateway} lladdr ${TAP_MAC} dev ${GUEST_DEVICE} nud permanent`,
      `route add local ${ORIGIN_NETWORK} dev lo`,
    ]),
    // Debian's fq_codel would drop packets of its own, before the link does.
    batch("tc", [`qdisc replace dev ${GUEST_DEVICE} root pfifo limit ${QUEUE_PACKETS}`]),
    sysctls([
      // Or TCP would start each trial with what it learnt in the last, and QUIC would not.
      "net.ipv4.tcp_no_metrics_save=1",
      // The server listens on port 443 without being root.
      "net.ipv4.ip_unprivileged_port_start=0",
      ...INHERITED.flatMap((name) => {
        const value = hostSysctl(`net.core.${name}`);
        return value === undefined ? [] : `net.core.${name}=${value}`;
      }),
    ]),
  ];
}

/** Always as many, and in one order. */
export function cellSteps(settings: Levels, { mtu }: Pick<Link, "mtu">): Step[] {
  return [
    sysctls(
      tcpSettings(settings).flatMap(({ end, name, value }) => (end === "sender" ? `${name}=${value}` : [])),
    ),
    batch("ip", [
      `link set ${GUEST_DEVICE} mtu ${mtu}`,
      `route replace default via ${LINUX_ADDRESSES.gateway} congctl ${tcpCcOf(settings)}`,
    ]),
    [["ethtool", "--offload", GUEST_DEVICE, ...segmentationSwitches(settings)]],
  ];
}
