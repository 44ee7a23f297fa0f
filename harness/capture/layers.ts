import { join } from "node:path";
import { baseLayer, compilersLayer, type Layer, layerPath } from "../toolbox/layer.js";

export const tcpdumpLayer: Layer = { name: "tcpdump", title: "tcpdump", parent: baseLayer, diskBytes: 40e6 };

export const captureLayer: Layer = {
  name: "capture",
  title: "quicgap's reader of captures",
  parent: tcpdumpLayer,
  builtWith: compilersLayer,
  sources: ["native/capture"],
  diskBytes: 40e6,
};

/** Not under `/opt/quicgap`, where the native layer is mounted. */
export const CAPTURE_PREFIX = "/opt/capture";

export const READER = "quicgap-capture";

/** Where this machine has the reader, once the layer is built. It runs without the toolbox. */
export function readerPath(): string {
  return join(layerPath(captureLayer), CAPTURE_PREFIX, "bin", READER);
}
