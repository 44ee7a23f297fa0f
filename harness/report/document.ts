import { createHash } from "node:crypto";
import { type Content, html, Markup } from "./markup.js";
import { STYLESHEET } from "./stylesheet.js";

export interface Document {
  readonly title: string;
  readonly header: Content;
  readonly sections: readonly { readonly id: string; readonly title: string; readonly body: Content }[];
  /** Beyond the usual ones. */
  readonly styles?: string;
  readonly script?: string | false;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** Nothing may load or run but the page's own stylesheet, script and embedded images. */
function policyOf(stylesheet: string, script: string | false): string {
  return [
    "default-src 'none'",
    `style-src ${hashOf(stylesheet)}`,
    ...(script ? [`script-src ${hashOf(script)}`] : []),
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** One file that needs no network, and reads without its script. */
export function documentOf({ title, header, sections, styles = "", script = false }: Document): string {
  const stylesheet = STYLESHEET + styles;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(stylesheet, script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(stylesheet)}</style>
</head>
<body>
${header}
<nav aria-label="Sections">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
<main>
${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>\n`)}
</main>${script && html`<script>${new Markup(script)}</script>`}
</body>
</html>
`.source;
}
