import type { Levels } from "../../study/factor.js";
import { isTunnelled } from "../../tunnel/factors.js";
import type { End } from "../cpu-limit.js";
import type { AdministeredHost } from "../host.js";
import { FEATURES, offloadFactors } from "../offloads.js";
import { isTcp } from "../protocol.js";
import type { EndReading, SocketReading } from "../read-back.js";
import { tcpCcFactor } from "../tcp-cc.js";
import { TCP_BUFFERS, UDP_GRANTS_PATH } from "../tuning.js";
import { TUN_DEVICE, TUNNEL_NETWORK } from "../tunnel-network.js";
import { LAB_NETWORK, RIVAL_ADDRESS } from "./wiring.js";

/** The other end of a real host, which is reached `from` that address of its own. */
interface Peer {
  readonly address: string;
  readonly from: string;
}

/** From `ss --memory --info --oneline`, where the congestion control is the last bare word before the figures. */
export function parseSockets(output: string): SocketReading[] {
  return [...output.matchAll(/skmem:\(\S*?rb(\d+),\S*?tb(\d+),\S*\)((?: +[a-z]\w*(?= |$))*)/gm)].map(
    ([, receive, send, bareWords = ""]) => ({
      receiveBytes: Number(receive),
      sendBytes: Number(send),
      congestionControl: bareWords.trim().split(" ").at(-1) || undefined,
    }),
  );
}

async function readSockets(host: AdministeredHost, settings: Levels, peer?: Peer): Promise<EndReading> {
  const network = isTunnelled(settings) ? TUNNEL_NETWORK : LAB_NETWORK;
  const kind = isTcp(settings.protocol) ? ["--tcp", "--info"] : ["--udp"];
  const flags = ["--memory", "--numeric", "--oneline", "--no-header"];
  const others = `not dst ${RIVAL_ADDRESS} and not src ${RIVAL_ADDRESS}`;
  const filter = `state established ${peer ? `dst ${peer.address} and ( sport = :443 or dport = :443 )` : `dst ${network} and ${others}`}`;
  const output = await host.administer(["ss", ...kind, ...flags, ...filter.split(" ")]);
  return { sockets: parseSockets(output) };
}

async function readOffloads(host: AdministeredHost, device: string): Promise<EndReading> {
  const features = await host.administer(["ethtool", "--show-features", device]);
  const link = await host.administer(["ip", "-json", "-details", "link", "show", device]);
  const states = Object.values(FEATURES)
    .flat()
    .map((name) => [name, features.includes(`${name}: on`)]);
  const [details] = JSON.parse(link) as { gro_max_size?: number }[];
  // A kernel that knows no such limit merges without one.
  return { features: Object.fromEntries(states), groMaxBytes: details?.gro_max_size ?? 65_536 };
}

async function readTcpLimit(host: AdministeredHost, sysctl: string): Promise<EndReading> {
  return {
    tcpMostBytes: Number((await host.administer(["sysctl", "--values", sysctl])).trim().split(/\s+/)[2]),
  };
}

async function readRoute(host: AdministeredHost, settings: Levels, peer?: Peer): Promise<EndReading> {
  const which = isTunnelled(settings) ? ["dev", TUN_DEVICE] : ["default"];
  const words = peer ? ["get", peer.address, "from", peer.from] : ["show", ...which];
  const route = await host.administer(["ip", "route", ...words]);
  return { routeCongestionControl: /congctl (\S+)/.exec(route)?.[1] };
}

async function readUdpGrants(host: AdministeredHost): Promise<EndReading> {
  const sizes = (await host.readFile(UDP_GRANTS_PATH))?.match(/\d+/g) ?? [];
  return { udpGrantedBytes: [...new Set(sizes)].map(Number) };
}

/** Asks an end's kernel about those of the cell's factors that bear on it. */
export async function readNetworkSettings(
  host: AdministeredHost,
  end: End,
  device: string,
  settings: Levels,
  peer?: Peer,
): Promise<EndReading> {
  const overTcp = isTcp(settings.protocol);
  const hasUdpBuffer = !overTcp && end === "receiver" && "udp-buffer" in settings;
  const hasTcpBuffer = overTcp && TCP_BUFFERS[end].factor in settings;
  const hasTcpCc = overTcp && end === "sender" && tcpCcFactor.name in settings;
  const parts = await Promise.all([
    (hasUdpBuffer || hasTcpBuffer || hasTcpCc) && readSockets(host, settings, peer),
    hasUdpBuffer && readUdpGrants(host),
    hasTcpBuffer && readTcpLimit(host, TCP_BUFFERS[end].sysctl),
    hasTcpCc && readRoute(host, settings, peer),
    offloadFactors.some(({ name }) => name in settings) && readOffloads(host, device),
  ]);
  return Object.assign({}, ...parts);
}
