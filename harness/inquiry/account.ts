import type { CellBottleneck } from "../bottleneck/cause.js";
import { protocolLabel } from "../lab/protocol.js";
import { figure, percentChange } from "../report/figures.js";
import { causeText } from "../report/limits.js";
import type { Content } from "../report/markup.js";
import type { Gain, Result } from "./inquiry.js";

/** A row of a ranking. */
export interface Entry {
  readonly name: string;
  readonly gain: Gain | null;
  readonly remark: string;
}

export type Block =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "gains"; readonly entries: readonly Entry[] }
  | { readonly kind: "lines"; readonly where: string; readonly lines: readonly string[] }
  /** Drawn elsewhere, for each medium. */
  | { readonly kind: "drawn"; readonly text: readonly string[]; readonly html: Content };

export interface Passage {
  readonly title: string;
  /** The runs that its figures come from. */
  readonly folders?: readonly string[];
  readonly blocks: readonly Block[];
}

/** What an inquiry found, in the order in which terminal and page both tell it. */
export interface Account {
  readonly title: string;
  readonly finding: string;
  readonly passages: readonly Passage[];
}

export function text(sentences: string): Block {
  return { kind: "text", text: sentences };
}

export function changeOf({ ratio }: Gain): string {
  return `${percentChange(ratio)}%`;
}

export function intervalOf({ ci95 }: Gain): string {
  return ci95 === null ? "" : `[${ci95.map(percentChange).join(", ")}]`;
}

/** "-35.6% [-38.1, -33.0]". */
export function gainText(gain: Gain | null): string {
  return gain === null ? "not measured" : `${changeOf(gain)} ${intervalOf(gain)}`.trim();
}

export function limitText(bottleneck: CellBottleneck): string {
  return `${causeText(bottleneck)}: ${bottleneck.reason}`;
}

export function rateText({ goodputMbps }: Pick<Result, "goodputMbps">): string {
  return goodputMbps === null ? "no confirmed trial" : `${figure(goodputMbps)} Mbit/s`;
}

/** "HTTP/3: 25 Mbit/s, limited by flow control: ...". */
export function protocolText(result: Result): string {
  const limit = result.bottleneck ? `, limited by ${limitText(result.bottleneck)}` : "";
  const errors = result.errors.map((error) => ` A trial failed: ${error}.`).join("");
  return `${protocolLabel(result.name)}: ${rateText(result)}${limit}.${errors}`;
}

export function warningPassages(warnings: readonly string[]): Passage[] {
  return warnings.length === 0 ? [] : [{ title: "Warnings", blocks: warnings.map(text) }];
}
