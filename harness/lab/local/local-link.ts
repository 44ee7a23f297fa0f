import { rivalCcOf, rivalCountOf } from "../../fairness/factors.js";
import type { Levels } from "../../study/factor.js";
import type { LiveLink } from "../lab.js";
import type { LinkPlan } from "../link-plan.js";
import { groMaxBytes, segmentationSwitches } from "../offloads.js";
import { tcpCcOf } from "../tcp-cc.js";
import { tcpSettings } from "../tuning.js";
import type { LocalHost } from "./local-host.js";
import { RouterLink } from "./router-link.js";
import {
  defaultRoute,
  type Hosts,
  RIVAL_ADDRESS,
  ROUTER_TO_RECEIVER,
  ROUTER_TO_SENDER,
  SENDER,
  sizeCommands,
} from "./wiring.js";

/** Sets the link and the ends' kernels for one trial after another. */
export class LocalLink {
  private readonly router: RouterLink;
  /** Starting a program for each setting would double the time between trials, so only changes are made. */
  private readonly applied = new Map<string, string>();

  constructor(
    private readonly hosts: Hosts,
    private readonly receiverDevice: string,
  ) {
    this.router = new RouterLink(hosts.router);
    for (const [what, , argv] of this.endCommands({})) this.applied.set(what, argv.join(" "));
  }

  async configure(settings: Levels, plan: LinkPlan): Promise<LiveLink> {
    for (const { end, name, value } of tcpSettings(settings)) {
      await this.apply(
        `${end} ${name}`,
        this.hosts[end],
        ["sysctl", "--quiet", "--load=-"],
        `${name}=${value}\n`,
      );
    }
    for (const [end, commands] of sizeCommands(plan.link, this.receiverDevice)) {
      await this.apply(`${end} sizes`, this.hosts[end], ["ip", "-batch", "-"], commands);
    }
    for (const [what, host, argv] of this.endCommands(settings)) await this.apply(what, host, argv);
    if (rivalCountOf(settings) > 0) {
      const route = `route replace ${RIVAL_ADDRESS} via ${ROUTER_TO_SENDER.address} congctl ${rivalCcOf(settings)}`;
      await this.apply("rivals' route", this.hosts.sender, ["ip", ...route.split(" ")]);
    }
    return this.router.configure(plan);
  }

  /** Throws if the emulator ended before it was told to. */
  verify(): void {
    this.router.verify();
  }

  /** With no settings, they describe the ends as they were wired. */
  private endCommands(settings: Levels): [what: string, host: LocalHost, argv: string[]][] {
    const { sender, receiver } = this.hosts;
    const switches = segmentationSwitches(settings);
    const route = (gateway: typeof SENDER): string[] => [
      "ip",
      ...defaultRoute(gateway, tcpCcOf(settings)).split(" "),
    ];
    const merging = ["ip", "link", "set", this.receiverDevice, "gro_max_size", String(groMaxBytes(settings))];
    return [
      ["sender route", sender, route(ROUTER_TO_SENDER)],
      ["receiver route", receiver, route(ROUTER_TO_RECEIVER)],
      ["sender offloads", sender, ["ethtool", "--offload", SENDER.device, ...switches]],
      ["receiver offloads", receiver, ["ethtool", "--offload", this.receiverDevice, ...switches]],
      ["receiver merging", receiver, merging],
    ];
  }

  private async apply(what: string, host: LocalHost, argv: readonly string[], input?: string): Promise<void> {
    const state = input ?? argv.join(" ");
    if (this.applied.get(what) === state) return;
    await host.administer(argv, input);
    this.applied.set(what, state);
  }
}
