import { statSync } from "node:fs";
import { join, parse } from "node:path";
import { linkRate } from "../lab/link-level.js";
import { RUN_FILES } from "../results/files.js";
import { type Findings, joinedFindings, readFindings } from "../scorecard/findings.js";
import type { Shard } from "../shards/shard.js";
import { at, errorAt, freeText, type Given, placed } from "../study/draft.js";
import { familyOf } from "../study/families.js";
import {
  type StudyOverrides,
  type StudyText,
  schemaOfText,
  studyFromText,
  studyTextOf,
} from "../study/from-file.js";
import { factorsFromSet } from "../study/from-flags.js";
import { unknownName } from "../study/nearest.js";
import { quoted } from "../study/quoted.js";
import type { Schema, Study } from "../study/study.js";
import { pathOf } from "../study/typed-path.js";
import { parseCount } from "../study/units.js";
import type { Entry, Tree } from "../study/yaml-tree.js";
import { CALIBRATION } from "./calibration.js";
import { checkFindings } from "./check-findings.js";
import { ENTRY_NAME, SUITE_FILES } from "./folder.js";
import type { CalibrationPlan, SuiteEntry } from "./suite.js";

const KEYS = ["title", "studies", "calibrate", "findings"];
const TAKEN_NAMES = [...Object.values(SUITE_FILES), RUN_FILES.header, CALIBRATION, "notebooks"];

export interface SuiteSetting {
  readonly schemas: readonly Schema[];
  /** With the metrics of the study's extra trials. */
  schemaOf(study: Study): Schema;
  /** The built-in studies' paths, by name. */
  readonly builtIn: ReadonlyMap<string, string>;
}

/** A suite as its file gives it, checked. */
export interface Suite {
  readonly name: string;
  readonly title: string;
  readonly entries: readonly (SuiteEntry & { readonly checked: Study })[];
  readonly calibrate?: CalibrationPlan;
  readonly findings?: Findings;
  readonly shard?: Shard;
}

interface DraftEntry {
  readonly name: Given;
  readonly source: Given;
  readonly changes?: Tree;
}

function entriesOf(tree: Tree, known?: readonly string[]): readonly Entry[] {
  if (tree.kind !== "mapping") throw errorAt(tree, `a mapping belongs here, and this is a ${tree.kind}`);
  const unknown = tree.entries.find(({ key }) => known && !known.includes(key.text));
  if (unknown) throw placed(unknown.key, unknownName("key", unknown.key.text, known ?? []));
  return tree.entries;
}

function valueIn(entries: readonly Entry[], name: string): Given | undefined {
  const value = entries.find(({ key }) => key.text === name)?.value;
  if (value === undefined) return undefined;
  if (value.kind !== "text") throw errorAt(value, `"${name}" takes one value, and this is a ${value.kind}`);
  return { ...value, text: freeText(value, name) };
}

export function isSuiteText({ tree }: StudyText): boolean {
  return tree.kind === "mapping" && tree.entries.some(({ key }) => key.text === "studies");
}

function draftEntries(studies: Tree): DraftEntry[] {
  return (studies.kind === "list" ? studies.items : [studies]).flatMap((item): DraftEntry[] => {
    if (item.kind === "text") {
      const text = freeText(item, "name of a study");
      return [{ name: { ...item, text: parse(text).name }, source: { ...item, text } }];
    }
    return entriesOf(item).map(({ key, value }) => {
      if (value.kind === "text") return { name: key, source: value.text === "" ? key : value };
      const entries = entriesOf(value);
      const changes = { ...value, entries: entries.filter((entry) => entry.key.text !== "study") };
      return { name: key, source: valueIn(entries, "study") ?? key, changes };
    });
  });
}

function checkNames(entries: readonly DraftEntry[], studies: Tree): void {
  if (entries.length === 0) throw errorAt(studies, "the suite has no study");
  const seen = [...TAKEN_NAMES];
  for (const { name } of entries) {
    const hint = 'Give the study another name, as "NAME: FILE".';
    if (!ENTRY_NAME.test(name.text))
      throw errorAt(
        name,
        `${quoted(name.text)} cannot name a folder: use up to 60 letters, digits and dashes`,
        hint,
      );
    // Some file systems do not tell cases apart.
    if (seen.includes(name.text.toLowerCase()))
      throw errorAt(name, `the name ${quoted(name.text)} is taken`, hint);
    seen.push(name.text.toLowerCase());
  }
}

/** A file beside the suite, with or without `.yaml`, or else a built-in study. */
function studyPath(source: Given, folder: string, { builtIn }: SuiteSetting): string {
  const own = [source.text, `${source.text}.yaml`].map((text) => pathOf(text, folder));
  const path =
    own.find((each) => statSync(each, { throwIfNoEntry: false })?.isFile()) ?? builtIn.get(source.text);
  if (path !== undefined) return path;
  if (/[./]/.test(source.text))
    throw errorAt(source, `there is no study file ${quoted(join(folder, source.text))}`);
  throw placed(source, unknownName("study", source.text, [...builtIn.keys()]));
}

function chosen(entries: readonly DraftEntry[], only: string | undefined): readonly DraftEntry[] {
  if (only === undefined) return entries;
  const names = only.split(",").map((name) => name.trim());
  const known = [...new Set(entries.flatMap(({ name, source }) => [name.text, source.text]))];
  const unknown = names.find((name) => name !== CALIBRATION && !known.includes(name));
  if (unknown !== undefined) throw placed({ where: "--only" }, unknownName("study", unknown, known));
  const kept = entries.filter(({ name, source }) => names.includes(name.text) || names.includes(source.text));
  if (kept.length === 0)
    throw errorAt({ where: "--only" }, "name a study too", "`quicgap calibrate` measures a link alone.");
  return kept;
}

function calibrationOf(tree: Tree): CalibrationPlan {
  const entries = entriesOf(tree, ["link", "rounds"]);
  const [link, rounds] = [valueIn(entries, "link"), valueIn(entries, "rounds")];
  if (link === undefined || rounds === undefined) throw errorAt(tree, '"calibrate" needs a link and rounds');
  const count = at(rounds, () => parseCount(rounds.text));
  if (count === 0) throw errorAt(rounds, "a calibration needs a round at least");
  return { link: at(link, () => linkRate.canonical(linkRate.parse(link.text))), rounds: count };
}

function findingsOf(
  files: Tree | undefined,
  folder: string,
  entries: Suite["entries"],
  setting: SuiteSetting,
): Findings | undefined {
  if (files === undefined) return undefined;
  const scorable = entries.map((entry) => ({ ...entry, schema: setting.schemaOf(entry.checked) }));
  const all = (files.kind === "list" ? files.items : [files]).map((file) => {
    if (file.kind !== "text") throw errorAt(file, `"findings" takes files, and this is a ${file.kind}`);
    const path = pathOf(freeText(file, "findings"), folder);
    const findings = readFindings(path);
    checkFindings(findings, path, scorable);
    return findings;
  });
  if (all.length === 0) throw errorAt(files, '"findings" names no file');
  return joinedFindings(all);
}

function takes(schema: Schema, assignment: string): boolean {
  const name = factorsFromSet([assignment])[0]?.key.text ?? "";
  return schema.factors.some((factor) => factor.name === name) || familyOf(schema, name) !== undefined;
}

/** Options apply to every study, and each of `set` to those whose workload has that factor. */
export function suiteFromText(
  name: string,
  { tree, folder }: StudyText,
  setting: SuiteSetting,
  overrides: StudyOverrides & { readonly only?: string },
): Suite {
  const top = entriesOf(tree, KEYS);
  const part = (key: string): Tree | undefined => top.find((entry) => entry.key.text === key)?.value;
  const studies = part("studies") ?? tree;
  const drafts = draftEntries(studies);
  checkNames(drafts, studies);
  const texts = chosen(drafts, overrides.only).map((draft) => {
    const path = studyPath(draft.source, folder, setting);
    const text = studyTextOf(path);
    if (isSuiteText(text))
      throw errorAt(draft.source, `${quoted(draft.source.text)} is a suite, and suites do not nest`);
    return { ...draft, text, study: parse(path).name, schema: schemaOfText(text, setting.schemas) };
  });
  // One that no workload has goes to all, whose error then names it.
  const strays = overrides.set.filter((each) => !texts.some(({ schema }) => takes(schema, each)));
  const { title: flagged, ...options } = overrides.options;
  const entries = texts.map(({ name, study, text, changes, schema }) => {
    const set = overrides.set.filter((each) => strays.includes(each) || takes(schema, each));
    const checked = at({ where: `the study ${name.text}` }, () =>
      studyFromText(
        text,
        setting.schemas,
        { ...overrides, options, set },
        changes && { tree: changes, folder },
      ),
    );
    return { name: name.text, study, checked };
  });
  const title =
    flagged === undefined
      ? valueIn(top, "title")?.text
      : freeText({ text: flagged, where: "--title" }, "title");
  const calibrate = part("calibrate");
  const plan = calibrate && calibrationOf(calibrate);
  const isCalibrated = overrides.only?.split(",").some((each) => each.trim() === CALIBRATION) ?? true;
  const findings = findingsOf(part("findings"), folder, entries, setting);
  return {
    name,
    title: title ?? name,
    entries,
    ...(plan && isCalibrated && { calibrate: plan }),
    ...(findings && { findings }),
  };
}
