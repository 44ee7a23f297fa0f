import { Duplex } from "node:stream";
import { baseLayer } from "../toolbox/layer.js";
import type { Command, Host } from "./host.js";

/** One of the lab's own network tools. */
export function administration(argv: readonly string[]): Command {
  return { name: argv[0] ?? "", account: "harness", layer: baseLayer, argv, privileged: true };
}

export function relayTo(host: Host, port: number): Duplex {
  const argv = ["socat", "STDIO", `TCP:127.0.0.1:${port},nodelay`];
  const relay = host.start({ name: "socat", account: "harness", layer: baseLayer, argv });
  return Duplex.from({ readable: relay.stdout, writable: relay.stdin });
}
