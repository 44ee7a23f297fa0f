import { nameOf } from "../../study/cells.js";
import type { Level, Study } from "../../study/study.js";
import { figure, percent } from "../figures.js";
import { bullets, type Content, html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { counted, firstFew, whole } from "../prose.js";

const MOST_LEVELS = 24;
const MOST_NOTES = 40;

type Fact = readonly [name: string, value: string];

export const setupSection: Section = {
  id: "set-up",
  title: "Set-up",
  render(page) {
    const { environment, setup } = page.run.header;
    return html`<div class="columns">
${facts("Study", studyFacts(page))}
${facts("Machine", machineFacts(page))}
${facts("Versions", Object.entries(environment.versions))}
</div>
${notes("What reduced the fidelity", environment.fidelityNotes)}
${notes("How it was run", setup.notes)}
${notes("What could not be made equal", setup.unequal)}`;
  },
};

function studyFacts({ study, titles, run, schema }: Page): Fact[] {
  const describe = (key: string, level: Level): string => {
    const label = titles.bare(key, nameOf(level));
    if (typeof level === "string") return label;
    const facts = Object.entries(level.sets).flatMap(([name, value]) => {
      const shown = schema.factors.find((factor) => factor.name === name)?.files?.nameOf(value) ?? value;
      if (name === key && shown === level.name) return [];
      return `${name}=${shown === value ? value : titles.label(name, shown)}`;
    });
    if (level.members) facts.push(counted(level.members.files.length, level.members.key));
    return facts.length === 0 ? label : `${label} (${facts.join(", ")})`;
  };
  const factors = Object.entries(study.factors).map(
    ([key, levels]): Fact => [
      key === study.compare ? `${key} (compared)` : key,
      firstFew(
        levels.map((level) => describe(key, level)),
        MOST_LEVELS,
      ),
    ],
  );
  return [
    ["workload", study.workload],
    ...factors,
    ["rounds", roundsOf(study)],
    ["margin", percent(study.margin)],
    ["seed", String(run.header.seed)],
  ];
}

function roundsOf({ rounds, precision }: Study): string {
  return precision === undefined ? whole(rounds) : `until ±${percent(precision)}, at most ${whole(rounds)}`;
}

function machineFacts({ run }: Page): Fact[] {
  const { cpu, kernel, memoryBytes, cores, fidelity } = run.header.environment;
  return [
    ["CPU", cpu],
    ["memory", `${figure(memoryBytes / 2 ** 30)} GiB`],
    ["kernel", kernel],
    ...Object.entries(cores).map(
      ([account, cpus]): Fact => [
        `${account} on`,
        `${cpus.length === 1 ? "core" : "cores"} ${cpus.join(", ")}`,
      ],
    ),
    ["fidelity", fidelity],
    ["started", run.header.startedAt.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC")],
  ];
}

function facts(heading: string, all: readonly Fact[]): Markup {
  return html`<div><h3>${heading}</h3><dl>${all.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl></div>`;
}

function notes(heading: string, sentences: readonly string[]): Content {
  const cut =
    sentences.length > MOST_NOTES && `These are the first ${MOST_NOTES} of ${whole(sentences.length)}.`;
  return (
    sentences.length > 0 &&
    html`<h3>${heading}</h3>${bullets(sentences.slice(0, MOST_NOTES))}${leftOut([cut], "run.json")}`
  );
}
