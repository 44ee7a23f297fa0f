import { describeExit, lineReader } from "../../process.js";
import { pollFor, within } from "../../waiting.js";
import { type Host, SCRATCH } from "../host.js";
import { originAddress } from "../local/wiring.js";
import { qemuLayer } from "./layers.js";
import { SHARE } from "./qemu-arguments.js";
import { GUEST_MAC, type GuestAddresses, TAP_DEVICE } from "./tap.js";

/** An image has one address, which is the first origin's. */
export const IMAGE_ADDRESSES: GuestAddresses = { address: originAddress(0), gateway: "10.77.128.254" };

const START_LIMIT_MS = 30_000;

export async function startDhcp(host: Host, mtu: number): Promise<void> {
  const { address, gateway } = IMAGE_ADDRESSES;
  const path = `${SCRATCH}/udhcpd.conf`;
  const lines = [
    ...[`interface ${TAP_DEVICE}`, `start ${address}`, `end ${address}`, "max_leases 1"],
    ...[`static_lease ${GUEST_MAC} ${address}`, "lease_file /dev/null", "pidfile /tmp/pid"],
    ...["option subnet 255.255.255.0", `option router ${gateway}`, `option mtu ${mtu}`],
  ];
  await host.writeFile(path, `${lines.join("\n")}\n`);
  const argv = ["busybox", "udhcpd", "-f", path];
  const server = host.start({ name: "udhcpd", account: "harness", layer: qemuLayer, argv, privileged: true });
  await within(lineReader("udhcpd", server, server.stderr)(), START_LIMIT_MS, "udhcpd did not start in time");
}

/** Serving files is work for the guest, so the sender pays for it. Gives its socket. */
export async function startVirtioFs(host: Host, mounts: Readonly<Record<string, string>>): Promise<string> {
  const socket = `${SCRATCH}/virtiofs`;
  const daemon = host.start({
    name: "virtiofsd",
    account: "sender",
    layer: qemuLayer,
    // Its container is its sandbox.
    argv: [
      "/usr/libexec/virtiofsd",
      "--sandbox=none",
      "--cache=always",
      `--socket-path=${socket}`,
      `--shared-dir=${SHARE}`,
    ],
    mounts,
  });
  let status: number | undefined;
  void daemon.exited.then((value) => {
    status = value;
  });
  const isUp = await pollFor(async () => {
    if (status !== undefined) throw new Error(describeExit("virtiofsd", status, daemon.log()));
    return (await host.sizeOf(socket)) === undefined ? undefined : true;
  }, START_LIMIT_MS);
  if (!isUp) throw new Error("virtiofsd did not start in time");
  return socket;
}
