import { closeSync, openSync } from "node:fs";
import { MachineError, messageOf } from "../../errors.js";
import { outputOf } from "../../process.js";
import { TUN_PATH } from "../../tunnel/program.js";
import type { AdministeredHost } from "../host.js";
import { administration } from "../host-tools.js";
import { isRoot } from "../local/namespaces.js";
import { ORIGIN_NETWORK } from "../local/wiring.js";

export const TAP_DEVICE = "tap0";
export const TAP_MAC = "02:00:0a:4d:03:01";
export const GUEST_MAC = "02:00:0a:4d:03:02";
/** A guest that is kept from its core for a moment should lose no ACKs. */
export const QUEUE_PACKETS = 10_000;

/** Both are in one /24. */
export interface GuestAddresses {
  readonly address: string;
  readonly gateway: string;
}

export function requireTap(path = TUN_PATH): void {
  if (!isRoot())
    throw new MachineError("--sender vm needs root, to make a TAP device", "Run quicgap as root.");
  try {
    closeSync(openSync(path, "r+"));
  } catch (error) {
    throw new MachineError(
      `--sender vm needs ${path}, which does not open: ${messageOf(error)}`,
      `sudo modprobe tun. In a container, add --device ${path}.`,
    );
  }
}

/** Makes the sender's namespace the guest's hypervisor: the origins' addresses are now beyond a TAP device. */
export async function wireTap(sender: AdministeredHost, { address, gateway }: GuestAddresses): Promise<void> {
  const commands = [
    `tuntap add ${TAP_DEVICE} mode tap user 0 vnet_hdr`,
    `link set ${TAP_DEVICE} address ${TAP_MAC} addrgenmode none txqueuelen ${QUEUE_PACKETS}`,
    `address add ${gateway}/24 dev ${TAP_DEVICE}`,
    `link set ${TAP_DEVICE} up`,
    `route delete local ${ORIGIN_NETWORK} dev lo`,
    `route add ${ORIGIN_NETWORK} via ${address}`,
  ];
  const ip = sender.start({ ...administration(["ip", "-batch", "-"]), devices: [TUN_PATH] });
  await outputOf("ip", ip, `${commands.join("\n")}\n`);
  await sender.administer(["sysctl", "--quiet", "--write", "net.ipv4.ip_forward=1"]);
}
