import { InputError } from "../../../harness/errors.js";
import {
  type Factor,
  type FactorFamily,
  type Levels,
  optionalSettingOf,
} from "../../../harness/study/factor.js";
import { countFactor, durationFactor } from "../../../harness/study/factor-kinds.js";
import { inputFactor } from "../../../harness/study/input-factor.js";
import { quoted } from "../../../harness/study/quoted.js";
import { familyValues, literalFactor } from "../literal-factor.js";
import { checkModule, commandFor } from "./own-rule.js";
import type { Params } from "./situation.js";

const WORDS = {
  bb: "buffer-based",
  rb: "rate-based",
  bola: "dash.js BOLA",
  throughput: "dash.js throughput",
  dynamic: "dash.js dynamic",
} as const;

export type DashjsRule = Exclude<keyof typeof WORDS, "bb" | "rb">;

export const abrFactor: Factor<string> = inputFactor({
  name: "abr",
  help: "the rule that picks each chunk's rung: a built-in one, or your own module or program",
  defaults: ["bb"],
  noun: "rule",
  words: WORDS,
  axis: { title: "rule", position: () => Number.NaN },
  inspect(path, shownAs) {
    commandFor(path, shownAs);
    checkModule(path, shownAs);
    return undefined;
  },
});

export function isOwnRule({ abr = "" }: Levels): boolean {
  return !Object.hasOwn(WORDS, abr);
}

export function dashjsRuleOf({ abr }: Levels): DashjsRule | undefined {
  return abr === "bola" || abr === "throughput" || abr === "dynamic" ? abr : undefined;
}

function onlyFor(rule: "bb" | "rb"): Factor["only"] {
  return {
    needs: `--abr ${rule} or a rule of your own`,
    holds: (cell) => cell.abr === rule || isOwnRule(cell),
  };
}

export const reservoirFactor: Factor<number> = durationFactor({
  name: "reservoir",
  help: "with this much in the buffer or less, bb picks the lowest rung",
  defaults: ["5s"],
  only: onlyFor("bb"),
  minMs: 0,
  maxMs: 600e3,
  axisTitle: "reservoir (s)",
});

export const cushionFactor: Factor<number> = durationFactor({
  name: "cushion",
  help: "over this much of the buffer beyond the reservoir, bb climbs to the top rung",
  defaults: ["10s"],
  only: onlyFor("bb"),
  minMs: 100,
  maxMs: 600e3,
  axisTitle: "cushion (s)",
});

export const historyFactor: Factor<number> = countFactor({
  name: "history",
  help: "the recent chunks whose throughput rb looks at",
  defaults: ["5"],
  only: onlyFor("rb"),
  min: 1,
  max: 1000,
  axisTitle: "chunks of history",
});

const FLAG_OF_PARAM = new Map([
  ["reservoirS", "--reservoir"],
  ["cushionS", "--cushion"],
  ["historyChunks", "--history"],
  ["bufferTargetS", "--buffer"],
  ["chunkS", "--chunk"],
  ["chunksLeft", "--duration"],
]);

export const paramFamily: FactorFamily = {
  prefix: "abr",
  help: "handed to a rule of your own as params.NAME",
  factor: (name) => ({
    ...literalFactor(name, paramFamily.help),
    only: { needs: "a rule of your own", holds: isOwnRule },
    check() {
      const flag = FLAG_OF_PARAM.get(name.slice("abr.".length));
      if (flag) throw new InputError(`${quoted(name)} is set by quicgap`, `Use ${flag}.`);
    },
  }),
};

/** Those that stay the same through a trial. */
export function ruleConstants(settings: Levels): Pick<Params, "reservoirS" | "cushionS" | "historyChunks"> {
  const of = (factor: Factor<number>): number =>
    optionalSettingOf(settings, factor) ?? factor.parse(factor.defaults[0] ?? "");
  return {
    ...Object.fromEntries(familyValues(settings, paramFamily)),
    reservoirS: of(reservoirFactor) / 1000,
    cushionS: of(cushionFactor) / 1000,
    historyChunks: of(historyFactor),
  };
}
