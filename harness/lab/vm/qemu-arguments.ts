import { GUEST_MAC, TAP_DEVICE } from "./tap.js";

/** The folder of QEMU's container that the guest is offered, read-only. */
export const SHARE = "/tmp/share";
/** The tags that Unikraft's and OSv's own examples use. */
export const NINE_P_TAG = "fs0";
const VIRTIO_FS_TAG = "myfs";

export interface Accelerator {
  readonly hasKvm: boolean;
  readonly hasVhost: boolean;
}

/** Paths are those in QEMU's container. */
export interface Hardware {
  readonly cpuCount: number;
  readonly memoryBytes: number;
  readonly kernel?: { readonly path: string; readonly initrd?: string; readonly commandLine: string };
  readonly disk?: { readonly path: string; readonly format: "raw" | "qcow2" };
  readonly mtu?: number;
  readonly virtioFsSocket?: string;
  /** A virtio serial port, on descriptor 3. */
  readonly hasAgentPort?: boolean;
}

/** A PC whose console is stdout, and which ends when it would restart or finds nothing to boot. */
export function bareMachine(hasKvm: boolean): string[] {
  return [
    ...["qemu-system-x86_64", "-nodefaults", "-no-user-config", "-no-reboot", "-boot", "reboot-timeout=0"],
    ...["-machine", "pc,graphics=off", "-display", "none", "-serial", "stdio"],
    ...(hasKvm ? ["-accel", "kvm", "-cpu", "host"] : ["-accel", "tcg", "-cpu", "max,la57=off"]),
  ];
}

export function qemuArguments(hardware: Hardware, { hasKvm, hasVhost }: Accelerator): string[] {
  const { cpuCount, kernel, disk, mtu, virtioFsSocket, hasAgentPort } = hardware;
  const memory = `${Math.ceil(hardware.memoryBytes / 2 ** 20)}M`;
  const options: (readonly string[] | false | undefined)[] = [
    bareMachine(hasKvm),
    ["-smp", String(cpuCount), "-m", memory, "-device", "virtio-rng-pci"],
    ["-netdev", `tap,id=net,ifname=${TAP_DEVICE},script=no,downscript=no,vhost=${hasVhost ? "on" : "off"}`],
    // Without its ROM the card does not try to boot from the network.
    ["-device", `virtio-net-pci,netdev=net,mac=${GUEST_MAC},romfile=${mtu ? `,host_mtu=${mtu}` : ""}`],
    ["-fsdev", `local,id=share,path=${SHARE},security_model=none,readonly=on,multidevs=remap`],
    ["-device", `virtio-9p-pci,fsdev=share,mount_tag=${NINE_P_TAG}`],
    kernel && ["-kernel", kernel.path, "-append", kernel.commandLine],
    kernel?.initrd !== undefined && ["-initrd", kernel.initrd],
    disk && ["-drive", `file=${disk.path},format=${disk.format},if=virtio,snapshot=on`],
    virtioFsSocket !== undefined && [
      ...["-object", `memory-backend-memfd,id=ram,size=${memory},share=on`, "-machine", "memory-backend=ram"],
      ...["-chardev", `socket,id=files,path=${virtioFsSocket}`],
      ...["-device", `vhost-user-fs-pci,chardev=files,tag=${VIRTIO_FS_TAG},queue-size=1024`],
    ],
    hasAgentPort && [
      ...["-chardev", "socket,id=agent,fd=3", "-device", "virtio-serial-pci,max_ports=2"],
      ...["-device", "virtserialport,chardev=agent"],
    ],
  ];
  return options.flatMap((words) => words || []);
}
