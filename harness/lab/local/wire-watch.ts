import { lineReader } from "../../process.js";
import { baseLayer } from "../../toolbox/layer.js";
import type { AdministeredHost } from "../host.js";
import type { WireWatch } from "../lab.js";
import { RIVAL_ADDRESS } from "./wiring.js";

export async function watchWire(
  host: AdministeredHost,
  expected: "tcp" | "udp",
  ...place: [device?: string, serverAddress?: string]
): Promise<WireWatch> {
  const argv = [
    "quicgap-wire",
    expected,
    "443",
    RIVAL_ADDRESS,
    ...place.filter((word) => word !== undefined),
  ];
  const watcher = host.start({
    name: "wire",
    account: "harness",
    layer: baseLayer,
    argv,
    privileged: true,
  });
  const nextLine = lineReader("the wire's watcher", watcher);
  await nextLine();
  let started: Promise<number> | undefined;
  const startMs = (): Promise<number> => {
    started ??= nextLine().then(Number);
    return started;
  };
  return {
    startMs,
    async otherBytes() {
      await startMs();
      watcher.stdin.write("\n");
      return Number(await nextLine());
    },
    [Symbol.asyncDispose]: () => watcher[Symbol.asyncDispose](),
  };
}
