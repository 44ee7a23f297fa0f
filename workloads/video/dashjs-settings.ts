import { InputError } from "../../harness/errors.js";
import type { FactorFamily, Levels } from "../../harness/study/factor.js";
import { nearest } from "../../harness/study/nearest.js";
import { quoted } from "../../harness/study/quoted.js";
import { dashjsFacts } from "./dashjs.js";
import { bufferFactor, secondsOf } from "./factors.js";
import { familyValues, type Literal, literalFactor, parseLiteral } from "./literal-factor.js";
import { type DashjsRule, dashjsRuleOf } from "./rules/factors.js";

type Setting = readonly [name: string, value: Literal];

const PREFIX = "dashjs.";
/** What lets dash.js pick or replace a rung by itself. */
const OF_ITS_RULES = /^streaming\.(abr\.(?!throughput\.)|buffer\.fastSwitchEnabled$)/;
const RETRIED = ["MPD", "InitializationSegment", "IndexSegment", "MediaSegment"];

function checkSetting(name: string, level: string): void {
  const { defaults, version } = dashjsFacts();
  if (!defaults.has(name)) {
    const names = [...defaults.keys()];
    const guess =
      names.find((each) => each.toLowerCase().endsWith(`.${name.split(".").at(-1)?.toLowerCase()}`)) ??
      nearest(name, names);
    throw new InputError(
      `dash.js ${version} has no setting ${quoted(name)}`,
      guess
        ? `Did you mean ${quoted(PREFIX + guess)}?`
        : `Write its whole path: ${PREFIX}streaming.buffer.bufferToKeep.`,
    );
  }
  if (name.startsWith("streaming.buffer.bufferTime"))
    throw new InputError(`${quoted(name)} is set by quicgap`, "Use --buffer.");
  const usual = defaults.get(name);
  if (Array.isArray(usual)) throw new InputError(`${quoted(name)} is a list, which a level cannot be`);
  if (usual === null || usual === undefined || typeof usual === typeof parseLiteral(level)) return;
  const kind =
    typeof usual === "boolean" ? "true or false" : typeof usual === "number" ? "a bare number" : "a word";
  throw new InputError(
    `${quoted(level)} is no value of ${name}, which takes ${kind}`,
    `Its default is ${usual}.`,
  );
}

export const dashjsFamily: FactorFamily = {
  prefix: "dashjs",
  help: "a setting of dash.js by its whole path, such as dashjs.streaming.buffer.initialBufferLevel",
  factor: (name) => ({
    ...literalFactor(name, dashjsFamily.help),
    ...(OF_ITS_RULES.test(name.slice(PREFIX.length)) && {
      only: { needs: "--abr bola, throughput or dynamic", holds: (cell) => dashjsRuleOf(cell) !== undefined },
    }),
    check: (level) => checkSetting(name.slice(PREFIX.length), level),
  }),
};

function ruleSettings(rule: DashjsRule | undefined): Setting[] {
  if (rule !== undefined) {
    return [
      ["streaming.abr.rules.bolaRule.active", rule !== "throughput"],
      ["streaming.abr.rules.throughputRule.active", rule !== "bola"],
    ];
  }
  const switches = [...dashjsFacts().defaults.keys()].filter((name) =>
    /^streaming\.abr\.(rules\.\w+\.active|autoSwitchBitrate\.\w+)$/.test(name),
  );
  return [...switches, "streaming.buffer.fastSwitchEnabled"].map((name) => [name, false]);
}

/** All that differs from dash.js as it ships, by dotted name. The user's own come last. */
export function dashjsSettings(settings: Levels): Setting[] {
  const targetS = secondsOf(settings, bufferFactor);
  const all: Setting[] = [
    ...["bufferTimeDefault", "bufferTimeAtTopQuality", "bufferTimeAtTopQualityLongForm"].map(
      (name): Setting => [`streaming.buffer.${name}`, targetS],
    ),
    // What has been played would otherwise take more memory than the buffer.
    ["streaming.buffer.bufferToKeep", 2],
    ["streaming.buffer.bufferPruningInterval", 2],
    // Or it takes a very fast chunk for a cached one, and learns nothing from it.
    ["streaming.cacheLoadThresholds.video", 0],
    ["streaming.cacheLoadThresholds.audio", 0],
    // Being slow is a result, and an outage is a stall.
    ["streaming.fragmentRequestTimeout", 0],
    ["streaming.manifestRequestTimeout", 0],
    ...RETRIED.map((type): Setting => [`streaming.retryAttempts.${type}`, 10_000]),
    ["streaming.text.defaultEnabled", false],
    ...ruleSettings(dashjsRuleOf(settings)),
    ...familyValues(settings, dashjsFamily),
  ];
  return [...new Map(all)];
}
