import type { Levels } from "../study/factor.js";
import type { End } from "./cpu-limit.js";
import type { Placement } from "./placement.js";

type Sysctls = Readonly<Record<string, string | undefined>>;

/** What tuning and placement have to know of the ends' machines, where those are not this one. */
export interface Elsewhere {
  /** Each from the end that it usually matters at. */
  readonly sysctls: Sysctls;
  readonly ends: Partial<Record<End, { readonly sysctls: Sysctls; readonly cpuCount: number }>>;
  placementOf(settings: Levels): Placement | string;
}

let current: Elsewhere | undefined;

export function elsewhere(): Elsewhere | undefined {
  return current;
}

/** For as long as such a lab is open. A process has one lab at a time. */
export function moveElsewhere(machines: Elsewhere): Disposable {
  current = machines;
  return {
    [Symbol.dispose]() {
      current = undefined;
    },
  };
}
