import { aesFiles, NSS_OFF } from "../../harness/lab/aes.js";
import { confirmFamily } from "../../harness/trial/own-families.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import type { BidiSession } from "./bidi.js";
import { chosenPreferences, preferenceFamily, readBackFile } from "./factors.js";
import { privileged } from "./privileged.js";

const READ_PREFERENCES = `(...names) => {
  const { prefs } = Services;
  const getters = { [prefs.PREF_BOOL]: "getBoolPref", [prefs.PREF_INT]: "getIntPref", [prefs.PREF_STRING]: "getStringPref" };
  const read = (name) => prefs[getters[prefs.getPrefType(name)]]?.(name) ?? null;
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, read(name)])));
}`;
const HAS_VARIABLES = "(...names) => String(names.every((name) => Services.env.exists(name)))";

/** Asks the running browser for what the cell's factors set. It ignores a value of the wrong type, silently. */
export async function readBack(trial: TrialContext, bidi: BidiSession): Promise<void> {
  const names = Object.keys(chosenPreferences(trial.settings));
  if (names.length === 0 && trial.settings.aes === undefined) return;
  const call = await privileged(bidi, "read its settings back");
  readBackFile.save(trial.evidence, { preferences: JSON.parse(await call(READ_PREFERENCES, ...names)) });
  confirmFamily(trial, preferenceFamily);
  if (trial.settings.aes === undefined) return;
  const hasAes = (await call(HAS_VARIABLES, ...Object.keys(NSS_OFF))) === "false";
  aesFiles.receiver.save(trial.evidence, { library: "NSS", hasAes });
}
