import { MachineError } from "../../errors.js";
import type { Levels } from "../../study/factor.js";
import { pollFor } from "../../waiting.js";
import type { End } from "../cpu-limit.js";
import { FEATURES, isOn } from "../offloads.js";
import { type Features, linkDetails, readFeatures } from "./card.js";
import type { RealEnd } from "./real-end.js";

const MERGING_IN_CARD = ["large-receive-offload", "rx-gro-hw"];
const CARRIER_LIMIT_MS = 30_000;

function isNamed(settings: Levels, offload: string): boolean {
  return offload in settings || "offloads" in settings;
}

/** What a cell's factors ask of an end's card, by the features' own names: a group's name would switch all its members. */
export function wishesOf(settings: Levels, end: End, features: Features): Map<string, boolean> {
  const wishes = new Map<string, boolean>();
  if (isNamed(settings, "tso")) {
    const members = [...features.keys()].filter((name) => /^tx-tcp.*-segmentation$/.test(name));
    if (isOn(settings, "tso")) wishes.set("tx-tcp-segmentation", true);
    else for (const name of members) wishes.set(name, false);
  }
  if (isNamed(settings, "gso")) for (const name of FEATURES.gso) wishes.set(name, isOn(settings, "gso"));
  if (isNamed(settings, "gro") && end === "receiver") {
    // As in the lab on one machine, GRO is off when it may merge nothing.
    wishes.set("generic-receive-offload", true);
    if (!isOn(settings, "gro")) for (const name of MERGING_IN_CARD) wishes.set(name, false);
  }
  return new Map([...wishes].filter(([name]) => features.has(name)));
}

/** Switches a card's offloads for one cell after another. It stays as it was found in all that no factor names. */
export class CardOffloads {
  private readonly now = new Map<string, string>();

  private constructor(
    private readonly real: RealEnd,
    private readonly device: string,
    private readonly found: Features,
    private readonly foundGroMaxBytes: number | undefined,
    /** Those that a cell wants on, and the card does not have. */
    readonly lacking: readonly string[],
  ) {}

  /** Refuses a study that wants something off which the card cannot turn off. */
  static async of(real: RealEnd, device: string, cells: readonly Levels[]): Promise<CardOffloads> {
    const found = await readFeatures(real, device);
    const refused = cells
      .flatMap((settings) => [...wishesOf(settings, real.end, found)])
      .filter(([name, wanted]) => found.get(name)?.isFixed && found.get(name)?.isOn !== wanted);
    const [stuck] = refused.find(([, wanted]) => !wanted) ?? [];
    if (stuck) throw new MachineError(`${device} of ${real.place.name} cannot turn ${stuck} off`);
    const { gro_max_size: groMaxBytes } = await linkDetails(real, device);
    return new CardOffloads(real, device, found, groMaxBytes, [...new Set(refused.map(([name]) => name))]);
  }

  get mergesBeforeCounting(): boolean {
    return MERGING_IN_CARD.some((name) => (this.now.get(name) ?? this.foundState(name)) === "on");
  }

  /** True if it changed anything, for which a card may have been reset. */
  async configure(settings: Levels): Promise<boolean> {
    const { device, foundGroMaxBytes: bytes } = this;
    const wishes = wishesOf(settings, this.real.end, this.found);
    const changes: boolean[] = [];
    for (const [name, { isOn: wasOn, isFixed }] of this.found) {
      const state = (wishes.get(name) ?? wasOn) ? "on" : "off";
      if (!isFixed)
        changes.push(
          await this.set(name, ["ethtool", "--offload", device, name], this.foundState(name), state),
        );
    }
    if (bytes !== undefined) {
      const isOff = wishes.has("generic-receive-offload") && !isOn(settings, "gro");
      const argv = ["ip", "link", "set", "dev", device, "gro_max_size"];
      changes.push(await this.set("merging", argv, String(bytes), isOff ? "0" : String(bytes)));
    }
    if (changes.includes(true)) await this.untilCarrier();
    return changes.includes(true);
  }

  private foundState(name: string): string {
    return this.found.get(name)?.isOn ? "on" : "off";
  }

  private async set(name: string, argv: readonly string[], found: string, wanted: string): Promise<boolean> {
    if (wanted === (this.now.get(name) ?? found)) return false;
    if (!this.now.has(name)) await this.real.agent.call("keepUndo", { argv: [...argv, found] });
    this.now.set(name, wanted);
    await this.real.host.administer([...argv, wanted]);
    return true;
  }

  private async untilCarrier(): Promise<void> {
    const hasCarrier = async (): Promise<true | undefined> =>
      (await this.real.agent.call("readSetting", `/sys/class/net/${this.device}/carrier`)) === "1" ||
      undefined;
    if (!(await pollFor(hasCarrier, CARRIER_LIMIT_MS)))
      throw new Error(`the link of ${this.device} did not come back after its offloads were changed`);
  }
}
