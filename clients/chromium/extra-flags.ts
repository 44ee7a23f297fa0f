import { InputError } from "../../harness/errors.js";
import type { Evidence } from "../../harness/results/evidence.js";
import type { Effect, FactorFamily, Levels } from "../../harness/study/factor.js";
import { givenIn, textFactor, UNSET } from "../../harness/trial/own-families.js";
import { bareItems, judgeCommandLines, listEffect } from "./command-lines.js";

const PREFIX = "chromium.flag";
/** The level for a flag that takes no value. */
const SET = "set";
/** Of two such flags Chromium takes the last alone, so their items are joined. */
const LISTS = ["enable-features", "disable-features", "quic-connection-options"];
const LABS_OWN = [
  ...[
    "disable-quic",
    "origin-to-force-quic-on",
    "host-resolver-rules",
    "ignore-certificate-errors-spki-list",
  ],
  ...["remote-debugging-pipe", "user-data-dir", "headless"],
];

function flagOf(name: string, level: string): string {
  return level === SET ? `--${name}` : `--${name}=${level}`;
}

function flagEffect(name: string, level: string, evidence: Evidence): Effect {
  if (LISTS.includes(name)) return listEffect(evidence, name, bareItems(level));
  const flag = flagOf(name, level);
  return judgeCommandLines(evidence, ({ browser }) => {
    const holds = `${browser} `.includes(` ${flag} `);
    return { holds, seen: `the browser's process ${holds ? "has" : "lacks"} ${flag}` };
  });
}

export const flagFamily: FactorFamily = {
  prefix: PREFIX,
  help: `gives Chromium --NAME=LEVEL; "${SET}" gives --NAME alone, and "${UNSET}" nothing`,
  factor(name) {
    const flag = name.slice(PREFIX.length + 1);
    return {
      ...textFactor(name, flagFamily.help),
      check(level) {
        if (flag.startsWith("-"))
          throw new InputError(`write the flag without its dashes: ${PREFIX}.${flag.replace(/^-+/, "")}`);
        if (LABS_OWN.includes(flag)) throw new InputError(`--${flag} is one that the lab has to set itself`);
        if (LISTS.includes(flag) && level === SET)
          throw new InputError(`--${flag} needs a list as its level`);
      },
      effect(settings, evidence) {
        const level = settings[name] ?? UNSET;
        return level === UNSET ? undefined : flagEffect(flag, level, evidence);
      },
    };
  },
};

export function extraFlags(settings: Levels): string[] {
  return givenIn(settings, flagFamily).map(([name, level]) => flagOf(name, level));
}

/** The same flags, with each that takes a list given once. */
export function withListsJoined(flags: readonly string[]): string[] {
  const prefixes = LISTS.map((name) => `--${name}=`);
  const joined = prefixes.flatMap((prefix) => {
    const items = flags.flatMap((flag) =>
      flag.startsWith(prefix) ? flag.slice(prefix.length).split(",") : [],
    );
    return items.length === 0 ? [] : `${prefix}${[...new Set(items)].join(",")}`;
  });
  return [...joined, ...flags.filter((flag) => !prefixes.some((prefix) => flag.startsWith(prefix)))];
}
