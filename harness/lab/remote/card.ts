import type { Card } from "../../results/run.js";
import type { RealEnd } from "./real-end.js";

/** By ethtool's long names: all that bear on how packets are cut, merged and summed. */
const RECORDED = [
  ...["tcp-segmentation-offload", "generic-segmentation-offload", "tx-udp-segmentation"],
  ...[
    "generic-receive-offload",
    "large-receive-offload",
    "rx-gro-hw",
    "rx-gro-list",
    "rx-udp-gro-forwarding",
  ],
  ...["rx-checksumming", "tx-checksumming", "scatter-gather"],
];

/** From `ip -json -details link show`. */
export interface LinkDetails {
  readonly mtu: number;
  readonly address?: string;
  readonly link_type: string;
  readonly gro_max_size?: number;
}

/** By the names that `ethtool --show-features` gives them. */
export type Features = ReadonlyMap<string, { readonly isOn: boolean; readonly isFixed: boolean }>;

export function parseFeatures(output: string): Features {
  const lines = [...output.matchAll(/^\s*([\w-]+): (on|off)\b(.*)$/gm)];
  return new Map(
    lines.map(([, name = "", state, rest = ""]) => [
      name,
      { isOn: state === "on", isFixed: rest.includes("[fixed]") },
    ]),
  );
}

export async function readFeatures({ host }: RealEnd, device: string): Promise<Features> {
  return parseFeatures(await host.administer(["ethtool", "--show-features", device]));
}

export async function ipJson<T>({ host }: RealEnd, ...words: string[]): Promise<T[]> {
  return JSON.parse(await host.administer(["ip", "-json", ...words])) as T[];
}

export async function linkDetails(end: RealEnd, device: string): Promise<LinkDetails> {
  const [details] = await ipJson<LinkDetails>(end, "-details", "link", "show", "dev", device);
  if (details === undefined) throw new Error(`there is no ${device}`);
  return details;
}

/** A virtual device may know no driver and no speed. */
export async function readCard(end: RealEnd, device: string): Promise<Card> {
  const about = await end.host.administer(["ethtool", "--driver", device]).catch(() => "");
  const speedMbps = Number(
    await end.agent.call("readSetting", `/sys/class/net/${device}/speed`).catch(() => 0),
  );
  const recorded = [...(await readFeatures(end, device))].filter(([name]) => RECORDED.includes(name));
  return {
    device,
    driver: /^driver: (\S+)/m.exec(about)?.[1],
    ...(speedMbps > 0 && { speedMbps }),
    mtu: (await linkDetails(end, device)).mtu,
    offloads: Object.fromEntries(recorded.map(([name, { isOn }]) => [name, isOn])),
  };
}
