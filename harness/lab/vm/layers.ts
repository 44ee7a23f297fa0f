import { baseLayer, compilersLayer, type Layer } from "../../toolbox/layer.js";

export const qemuLayer: Layer = { name: "qemu", title: "QEMU", parent: baseLayer, diskBytes: 150e6 };

export const guestLayer: Layer = {
  name: "guest",
  title: "a minimal Linux guest",
  parent: baseLayer,
  builtWith: compilersLayer,
  sources: ["docker/guest"],
  diskBytes: 30e6,
};

export const GUEST_PREFIX = "/opt/guest";

/** The guest is a PC. */
export const VM_LAYERS: readonly Layer[] = process.arch === "x64" ? [qemuLayer, guestLayer] : [];
