import { createHash } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { TraceKind } from "../built-in.js";
import { FIGURES } from "./figures.js";
import { fitModel, type Model } from "./fit.js";

export interface Recipe {
  readonly kind: TraceKind;
  readonly seed: number;
  readonly durationS: number;
}

const models = new Map<TraceKind, Model>();

function modelOf(kind: TraceKind): Model {
  const model = models.get(kind) ?? fitModel(FIGURES[kind]);
  models.set(kind, model);
  return model;
}

/** One rate a second, in Mbit/s. A longer trace of the same kind and seed starts with the shorter one. */
export function synthesise({ kind, seed, durationS }: Recipe): number[] {
  const { rateMbpsAt, memory, outageChanceAt, outageLengthChances } = modelOf(kind);
  // The state is a hash, because the generator's first draws from neighbouring seeds are much alike.
  const hash = createHash("sha256").update(`trace ${kind} ${seed}`).digest();
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => hash.readInt32BE(offset)));
  const uniform = (): number => uniformFloat64(generator);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());

  const rates: number[] = [];
  let signal = normal();
  while (rates.length < durationS) {
    rates.push(Math.round(rateMbpsAt(signal) * 10) / 10);
    if (uniform() < outageChanceAt(signal)) {
      let left = uniform();
      for (const chance of outageLengthChances) {
        rates.push(0);
        left -= chance;
        if (left < 0) break;
      }
    }
    signal = memory * signal + Math.sqrt(1 - memory ** 2) * normal();
  }
  return rates.slice(0, durationS);
}

export const SYNTHETIC_NOTE =
  "# Synthetic trace, not a recording: a model fitted to summary figures of Lumos5G.";

/** The file says what it is and how to make it again, since it may travel far from here. */
export function syntheticFile(recipe: Recipe): string {
  return [
    SYNTHETIC_NOTE,
    `# quicgap trace synth ${recipe.kind} --seed ${recipe.seed} --duration ${recipe.durationS}s`,
    "time_s,rate_mbps",
    ...synthesise(recipe).map((rateMbps, timeS) => `${timeS},${rateMbps}`),
    "",
  ].join("\n");
}

/** Whether `trace synth` wrote these bytes, whatever the file has been called since. */
export function isSyntheticFile(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 2 * SYNTHETIC_NOTE.length)).startsWith(SYNTHETIC_NOTE);
}
