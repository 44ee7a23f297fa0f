import type { Card, Environment } from "../results/run.js";
import { labelRate } from "../study/units.js";
import { figure } from "./figures.js";
import type { Fact } from "./setup-facts.js";

function ofMachine(
  { cpu, memoryBytes, kernel }: Pick<Environment, "cpu" | "memoryBytes" | "kernel">,
  whose = "",
): Fact[] {
  return [
    [`${whose}CPU`, cpu],
    [`${whose}memory`, `${figure(memoryBytes / 2 ** 30)} GiB`],
    [`${whose}kernel`, kernel],
  ];
}

function ofCard({ device, driver, speedMbps, mtu, offloads }: Card, whose: string): Fact[] {
  const which = (state: boolean): string =>
    Object.keys(offloads)
      .filter((name) => offloads[name] === state)
      .join(", ") || "none";
  return [
    [
      `${whose}card`,
      [device, driver, speedMbps && labelRate(speedMbps * 1e6), `MTU ${mtu}`].filter(Boolean).join(", "),
    ],
    [`${whose}offloads`, `on: ${which(true)}; off: ${which(false)}`],
  ];
}

/** Of the one machine, or of each real host. */
export function hardwareFacts(environment: Environment): Fact[] {
  const { hosts, pathRttMs } = environment;
  if (hosts === undefined) return ofMachine(environment);
  return [
    ...Object.entries(hosts).flatMap(([end, host]) => [
      ...ofMachine(host, `${end}'s `),
      ...ofCard(host.card, `${end}'s `),
    ]),
    ...(pathRttMs === undefined ? [] : [["idle round trip", `${figure(pathRttMs)} ms`] as const]),
  ];
}
