import { documentOf } from "./document.js";
import { bullets, type Content, html, type Markup } from "./markup.js";
import { type Page, pageOf, type ReportInput, type Section } from "./page.js";
import { breakdownsSection } from "./sections/breakdowns.js";
import { failuresSection, unsupportedSection, warningsSection } from "./sections/caveats.js";
import { distributionsSection } from "./sections/distributions.js";
import { effectsSection } from "./sections/effects.js";
import { extrasSection } from "./sections/extras.js";
import { limitsSection } from "./sections/limits.js";
import { matrixSection } from "./sections/matrix.js";
import { overviewSection } from "./sections/overview.js";
import { repeatSection } from "./sections/repeat.js";
import { setupSection } from "./sections/setup.js";
import { spreadSection } from "./sections/spread.js";
import { subjectsSection } from "./sections/subject-table.js";
import { sweepsSection } from "./sections/sweeps.js";
import { tablesSection } from "./sections/tables.js";
import { timelinesSection } from "./sections/timelines.js";
import { tracesSection } from "./sections/traces.js";
import { tuningSection } from "./sections/tuning.js";
import { ACROSS_STYLES, EFFECT_STYLES } from "./stylesheet.js";
import { TABLE_SCRIPT } from "./table-script.js";
import { cellTally } from "./tallies.js";

export type { ReportInput } from "./page.js";

/** In the order in which they are read. */
const sectionsOf = ({ schema: { across } }: Page): Section[] => [
  ...(across ? [spreadSection, subjectsSection(across.factor)] : []),
  matrixSection,
  overviewSection,
  effectsSection,
  limitsSection,
  sweepsSection,
  distributionsSection,
  tablesSection,
  breakdownsSection,
  extrasSection,
  timelinesSection,
  tracesSection,
  failuresSection,
  warningsSection,
  unsupportedSection,
  setupSection,
  tuningSection,
  repeatSection,
];

/** The whole report, as one file that needs no network, and reads without its script. */
export async function renderHtml(input: ReportInput): Promise<string> {
  const page = pageOf(input);
  const sections: (Section & { body: Content })[] = [];
  for (const section of sectionsOf(page)) {
    const body = await section.render(page);
    if (body !== false) sections.push({ ...section, body });
  }
  const title = page.study.title ?? `quicgap ${page.study.workload}`;
  return documentOf({
    title,
    header: header(page, title),
    sections,
    styles: (page.schema.across ? ACROSS_STYLES : "") + (page.summary.factorial ? EFFECT_STYLES : ""),
    script: page.surveys.length > 0 && TABLE_SCRIPT,
  });
}

function header(page: Page, title: string): Markup {
  const { startedAt, environment, setup } = page.run.header;
  const constants = page.titles.constants();
  const tuned = setup.tuning.some(({ changes }) => changes.length > 0);
  const notes = [
    ...(setup.standIns ?? []),
    ...page.summary.notes,
    ...(environment.fidelity === "reduced"
      ? [html`This run has <a href="#${setupSection.id}">reduced fidelity</a>.`]
      : []),
  ];
  return html`<header>
<p class="kicker">${title} · ${startedAt.slice(0, 10)} · ${cellTally(page.summary.trials)}</p>
<h1 id="finding">${page.finding}</h1>
<p class="aside">${constants !== "" && html`Throughout: ${constants}. `}${
    tuned &&
    html`Some <a href="#${tuningSection.id}">defaults were changed</a>; stock software may be slower.`
  }</p>
${gate(page)}
${notes.length > 0 && html`<div class="notice">${notes.map((note) => html`<p>${note}</p>`)}</div>`}
</header>`;
}

const MOST_GATE_REASONS = 10;

function gate({ summary, study }: Page): Content {
  if (summary.gate === undefined) return false;
  const { tripped, reasons } = summary.gate;
  const rest = reasons.length - MOST_GATE_REASONS;
  return html`<div id="gate" class="notice ${tripped ? "tripped" : "passed"}">
<p>The gate <code>--fail-on ${study.failOn.join(",")}</code> <b>${tripped ? "tripped" : "passed"}</b>.</p>
${bullets([...reasons.slice(0, MOST_GATE_REASONS), ...(rest > 0 ? [`and ${rest} more, in summary.json`] : [])])}
</div>`;
}
