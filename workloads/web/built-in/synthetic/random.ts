import { createCipheriv, createHash } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

export interface Random {
  uniform(): number;
  normal(): number;
  /** From 0 up to, but without, the limit. */
  below(limit: number): number;
  pick<T>(items: readonly T[]): T;
  /** The first item is the likeliest, as with words and with third parties. */
  pickSkewed<T>(items: readonly T[]): T;
}

function hashOf(seed: string): Buffer {
  return createHash("sha256").update(`site ${seed}`).digest();
}

export function seededRandom(seed: string): Random {
  // The state is a hash, because the generator's first draws from neighbouring seeds are much alike.
  const hash = hashOf(seed);
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => hash.readInt32BE(offset)));
  const uniform = (): number => uniformFloat64(generator);
  const at = <T>(items: readonly T[], index: number): T => {
    const item = items[Math.floor(index)];
    if (item === undefined) throw new RangeError("nothing to pick from");
    return item;
  };
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    below: (limit) => Math.floor(uniform() * limit),
    pick: (items) => at(items, uniform() * items.length),
    pickSkewed: (items) => at(items, Math.exp(uniform() * Math.log(items.length + 1)) - 1),
  };
}

/** Incompressible. A cipher makes these far faster than the generator would. */
export function seededBytes(seed: string, length: number): Buffer {
  const hash = hashOf(seed);
  return createCipheriv("aes-128-ctr", hash.subarray(0, 16), hash.subarray(16)).update(Buffer.alloc(length));
}
