/** Text that is already HTML. Only `html` and the chart renderer make one. */
export class Markup {
  constructor(readonly source: string) {}
}

/** What may stand in a template. `false` and `undefined` leave nothing, so that `a && html`...`` works. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

/** The one way to write HTML: every value is escaped, for element text and for quoted attributes. */
export function html(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(template.map((text, index) => text + sourceOf(values[index])).join(""));
}

export function bullets(items: readonly Content[]): Content {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** Says what a cap left out, and where all of it is. */
export function leftOut(
  sentences: readonly (string | false)[],
  where = "summary.json and trials.csv",
): Content {
  const said = sentences.filter((sentence) => sentence !== false);
  return said.length > 0 && html`<p class="left-out">${said.join(" ")} For all of it, see ${where}.</p>`;
}
