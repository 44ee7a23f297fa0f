import { machinesOf } from "../../shards/machines.js";
import { machineSentences } from "../machine-facts.js";
import { bullets, type Content, html, leftOut, type Markup } from "../markup.js";
import type { Section } from "../page.js";
import { whole } from "../prose.js";
import { type Fact, machineFacts, studyFacts } from "../setup-facts.js";

const MOST_NOTES = 40;

export const setupSection: Section = {
  id: "set-up",
  title: "Set-up",
  render(page) {
    const { environment, setup } = page.run.header;
    const machines = machinesOf([page.run]);
    return html`<div class="columns">
${facts("Study", studyFacts(page))}
${facts("Machine", machineFacts(page.run.header, machines))}
${facts("Versions", Object.entries(environment.versions))}
</div>
${notes("Machines", machineSentences(machines))}${notes("What reduced the fidelity", environment.fidelityNotes)}
${notes("How it was run", setup.notes)}
${notes("What could not be made equal", setup.unequal)}`;
  },
};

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
