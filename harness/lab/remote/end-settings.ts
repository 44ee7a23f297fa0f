import { MachineError } from "../../errors.js";
import type { Card } from "../../results/run.js";
import { type Levels, optionalSettingOf } from "../../study/factor.js";
import { mtuFactor, STANDARD_MTU } from "../impairments.js";
import { tcpCcOf } from "../tcp-cc.js";
import { tcpSettings } from "../tuning.js";
import type { Side } from "./path.js";
import type { RealEnd } from "./real-end.js";

/** Marks quicgap's routes, so that none of the host's own is ever removed. No routing daemon has this number. */
const ROUTE_PROTOCOL = "213";
const REMOVE_ROUTES = ["ip", "-4", "route", "flush", "table", "all", "proto", ROUTE_PROTOCOL];

/** Of `ip route show table all dev DEVICE`: the routes that a client whose address is unknown may be behind. */
export function routeCopies(listing: string, device: string): string[] {
  return listing.split("\n").flatMap((line) => {
    const destination = /^(default|\d\S*)/.exec(line)?.[1];
    const kept = line.match(/\b(via (inet6 )?\S+|src \S+|metric \d+|table \S+|onlink)/g) ?? [];
    return destination === undefined ? [] : [[destination, ...kept, "dev", device].join(" ")];
  });
}

/** Sets a real host's kernel for one trial after another. The agent learns how to undo each change before it is made. */
export class EndSettings {
  private readonly applied = new Map<string, string>();
  private routes: readonly string[] = [];

  constructor(
    private readonly real: RealEnd,
    private readonly side: Side,
    private readonly card: Card,
  ) {}

  async prepare(hasServer: boolean): Promise<void> {
    const { host, agent } = this.real;
    const { device, peer } = this.side;
    // Or TCP would start each trial with what it learnt in the last, or before the run, and QUIC would not.
    await this.sysctl("net.ipv4.tcp_no_metrics_save", "1");
    if (peer) await host.administer(["ip", "tcp_metrics", "delete", peer.address]).catch(() => {});
    const lowestPort = await agent.call("readSetting", "/proc/sys/net/ipv4/ip_unprivileged_port_start");
    // The server listens on port 443 without being root.
    if (hasServer && Number(lowestPort) > 443)
      await this.sysctl("net.ipv4.ip_unprivileged_port_start", "443");
    await agent.call("keepUndo", { argv: REMOVE_ROUTES });
    if (peer) {
      const { gateway, table = "main" } = peer.route;
      this.routes = [
        `${peer.address}/32 ${gateway ? `via ${gateway} ` : ""}dev ${device}${gateway ? " onlink" : ""} src ${this.side.ownAddress} table ${table}`,
      ];
    } else {
      this.routes = routeCopies(
        await host.administer(["ip", "-4", "route", "show", "table", "all", "dev", device]),
        device,
      );
    }
  }

  async configure(settings: Levels): Promise<void> {
    for (const { end, name, value } of tcpSettings(settings)) {
      // It is for a path MTU, which only the lab on one machine has.
      if (end === this.real.end && name !== "net.ipv4.tcp_mtu_probing") await this.sysctl(name, value);
    }
    await this.setRoutes(settings);
  }

  /** A route's congestion control and MTU hold for the other end alone, where the host's and the card's would for all. */
  private async setRoutes(settings: Levels): Promise<void> {
    const { device, mtu: mostBytes } = this.card;
    const mtu = optionalSettingOf(settings, mtuFactor) ?? Math.min(STANDARD_MTU, mostBytes);
    if (mtu > mostBytes) {
      throw new MachineError(
        `${device} of ${this.real.place.name} has an MTU of ${mostBytes}, and the study asks for ${mtu}`,
      );
    }
    const wanted = `proto ${ROUTE_PROTOCOL} mtu ${mtu} congctl ${tcpCcOf(settings)}`;
    await this.once("routes", wanted, async () => {
      await this.real.host.administer(REMOVE_ROUTES);
      const commands = this.routes.map((route) => `route prepend ${route} ${wanted}\n`);
      await this.real.host.administer(["ip", "-batch", "-"], commands.join(""));
      const { peer, ownAddress } = this.side;
      const taken =
        peer && (await this.real.host.administer(["ip", "route", "get", peer.address, "from", ownAddress]));
      if (taken !== undefined && !taken.includes(`congctl ${tcpCcOf(settings)}`))
        throw new Error("its routing rules pass over the route that sets TCP's congestion control");
    });
  }

  private sysctl(name: string, value: string): Promise<void> {
    return this.once(name, value, () =>
      this.real.agent.call("change", `/proc/sys/${name.replaceAll(".", "/")}`, value),
    );
  }

  private async once(what: string, state: string, apply: () => Promise<unknown>): Promise<void> {
    if (this.applied.get(what) === state) return;
    await apply();
    this.applied.set(what, state);
  }
}
