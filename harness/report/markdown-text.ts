import { printable } from "./plain-text.js";
import { shortened, whole } from "./prose.js";

const LONGEST_TEXT = 600;
const MOST_ITEMS = 16;

/** An underscore within a word is no markup. */
const INLINE_MARKUP = /[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])/gi;
/** At the start of a line, these open a list, a rule or a table. A signed figure does not. */
const BLOCK_MARKUP = /^(?=[-+=:](?!\d))|(?<=^\d+)(?=[.)](?: |$))/;
/** Where GitHub would find a mention, a reference, an address or an emoji in the text that a backslash leaves. */
const LINK_JOINTS = /(?<=@)(?=\S)|(?<=#|gh-)(?=\d)|(?<=:)(?=\/\/|(?:[\w+-]|\\_)+:)|(?<=www)(?=\.)/gi;
const ZERO_WIDTH_SPACE = "&#8203;";
const FIGURE = /^(?:[-+−]?[\d.,]+(?:e[-+]?\d+)?[%x×]?|[-–]?)$/;

/** Plain text as one line of GitHub's Markdown that shows as it is, and neither links nor notifies anyone. */
export function markdownText(text: string): string {
  return printable(text)
    .trim()
    .replace(INLINE_MARKUP, "\\$&")
    .replace(BLOCK_MARKUP, "\\")
    .replace(LINK_JOINTS, ZERO_WIDTH_SPACE);
}

export function shortText(text: string): string {
  return markdownText(shortened(text, LONGEST_TEXT));
}

/** Of plain sentences: the first `limit`, and how many more there are. */
export function markdownList(items: readonly string[], limit = MOST_ITEMS): string {
  const rest = items.length > limit ? [`and ${whole(items.length - limit)} more`] : [];
  return [...items.slice(0, limit), ...rest].map((item) => `- ${shortText(item)}`).join("\n");
}

/** Of plain text, without a last newline. Columns of figures are set to the right. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;
  const row = (cells: readonly string[]) => line(head.map((_, column) => markdownText(cells[column] ?? "")));
  const rules = head.map((_, column) => {
    const cells = rows.flatMap((cells) => cells[column] || []);
    return cells.length > 0 && cells.every((cell) => FIGURE.test(cell)) ? "--:" : "---";
  });
  return [row(head), line(rules), ...rows.map(row)].join("\n");
}

/** Lines to copy, in a fence that none of them can close. */
export function markdownCode(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [fence + language, ...text.split("\n").map(printable), fence].join("\n");
}

/** Folds `markdown` away under a plain title. */
export function markdownDetails(title: string, markdown: string): string {
  const summary = printable(title).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<details><summary>${summary}</summary>\n\n${markdown}\n\n</details>`;
}
