import { existsSync, readFileSync } from "node:fs";
import { release } from "node:os";
import { messageOf } from "../../errors.js";
import { outputOf } from "../../process.js";
import { within } from "../../waiting.js";
import type { Host } from "../host.js";
import { qemuLayer } from "./layers.js";
import { type Accelerator, bareMachine } from "./qemu-arguments.js";

const KVM_PATH = "/dev/kvm";
const VHOST_PATH = "/dev/vhost-net";
const FIRMWARE_LIMIT_MS = 15_000;

export interface FoundAccelerator extends Accelerator {
  /** Absent with KVM. */
  readonly whyNoKvm?: string;
}

/** From Linux 6.4 on vhost's workers are threads of QEMU, and so have its cores and count as its CPU time. */
export function ownsVhostThreads(kernelRelease: string): boolean {
  const [major = 0, minor = 0] = kernelRelease.split(".").map((part) => Number.parseInt(part, 10));
  return major > 6 || (major === 6 && minor >= 4);
}

export function devicesOf({ hasKvm, hasVhost }: Accelerator): string[] {
  return [...(hasKvm ? [KVM_PATH] : []), ...(hasVhost ? [VHOST_PATH] : [])];
}

/** In a nested machine the device may open and yet run nothing, so the firmware is run to its end on it. */
async function whyNoKvm(host: Host): Promise<string | undefined> {
  if (!existsSync(KVM_PATH)) return `there is no ${KVM_PATH}`;
  // A KVM in software interprets the guest's kernel, which is slower still than QEMU's emulation.
  if (!/^flags.* (vmx|svm)\b/m.test(readFileSync("/proc/cpuinfo", "utf8")))
    return "this machine's CPU offers neither VT-x nor AMD-V";
  await using qemu = host.start({
    name: "QEMU",
    account: "harness",
    layer: qemuLayer,
    argv: bareMachine(true),
    devices: [KVM_PATH],
  });
  return await within(outputOf("QEMU", qemu), FIRMWARE_LIMIT_MS, "QEMU's firmware did not run on it").then(
    () => undefined,
    (error) => `${KVM_PATH} does not work (${messageOf(error)})`,
  );
}

export async function findAccelerator(host: Host): Promise<FoundAccelerator> {
  const reason = await whyNoKvm(host);
  if (reason !== undefined) return { hasKvm: false, hasVhost: false, whyNoKvm: reason };
  return { hasKvm: true, hasVhost: existsSync(VHOST_PATH) && ownsVhostThreads(release()) };
}
