import type { Card } from "../../results/run.js";
import type { Levels } from "../../study/factor.js";
import { readNetworkSettings } from "../local/network-settings.js";
import type { Placement } from "../placement.js";
import type { EndReading } from "../read-back.js";
import { readCard } from "./card.js";
import { CardOffloads } from "./card-offloads.js";
import { type ClockLead, measureLead } from "./clock.js";
import { EndSettings } from "./end-settings.js";
import type { Side } from "./path.js";
import { on, type RealEnd } from "./real-end.js";

/** An end that is ready for trials. */
export interface Station {
  readonly real: RealEnd;
  readonly side: Side;
  readonly card: Card;
  readonly offloads: CardOffloads;
  readonly fidelityNotes: readonly string[];
  /** As the last trial began. */
  clock(): ClockLead;
  configure(settings: Levels, cores: Placement): Promise<void>;
  /** It ends the CPU quota. */
  read(settings: Levels): Promise<EndReading>;
}

const UNCHARGED =
  "The receive work of the receiver's card could not be given threads of its own, so the receiver's CPU leaves it out.";

export async function openStation(
  real: RealEnd,
  side: Side,
  cells: readonly Levels[],
  hasServer: boolean,
): Promise<Station> {
  const { end, agent, host } = real;
  const { device } = side;
  host.device = device;
  const card = await on(real, `reading ${device}`, readCard(real, device));
  const offloads = await on(real, `reading ${device}`, CardOffloads.of(real, device, cells));
  const kernel = new EndSettings(real, side, card);
  await on(real, "setting the kernel", kernel.prepare(hasServer));
  const charge = (): Promise<void> => agent.call("chargeReceiveWork", device);
  const isCharged =
    end === "receiver" &&
    (await charge().then(
      () => true,
      () => false,
    ));
  let clock: ClockLead = { leadMs: 0, errorMs: Infinity };
  const configure = async (settings: Levels, cores: Placement): Promise<void> => {
    await kernel.configure(settings);
    // A card that was reset has new threads.
    if ((await offloads.configure(settings)) && isCharged) await charge();
    await agent.call("placeCpus", settings, cores);
    clock = await measureLead(() => agent.call("nowMs"));
  };
  return {
    real,
    side,
    card,
    offloads,
    fidelityNotes: [
      ...(end === "receiver" && !isCharged ? [UNCHARGED] : []),
      ...offloads.lacking.map((name) => `The ${end}'s card has no ${name}, which is off in every cell.`),
    ],
    clock: () => clock,
    configure: (settings, cores) => on(real, "setting up a trial", configure(settings, cores)),
    read: async (settings) => ({
      ...(await agent.call("readCpus", end)),
      ...(await readNetworkSettings(
        host,
        end,
        device,
        settings,
        side.peer && { ...side.peer, from: side.ownAddress },
      )),
      ...(offloads.lacking.length > 0 && { lacking: offloads.lacking }),
    }),
  };
}
