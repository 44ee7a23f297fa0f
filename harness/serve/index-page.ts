import { bullets, html } from "../report/markup.js";
import type { Section } from "./content.js";
import { type Directions, stepsOf } from "./directions.js";

/** Its links are relative, so that they work by whichever name the page was reached. */
export function indexPage(sections: readonly Section[], directions: Directions): string {
  const listed = sections.map(
    ({ heading, offers }) =>
      html`<h2>${heading}</h2>
${bullets(offers.map(({ title, path, url }) => html`<a href="${url ?? path}">${title}</a>`))}
`,
  );
  const steps = stepsOf(directions).map(
    ([sentence, text]) =>
      html`<p>${sentence}</p>${text && (text.startsWith("https:") ? html`<a href="${new URL(text).pathname}">${text}</a>` : html`<pre>${text}</pre>`)}
`,
  );
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>quicgap</title>
<style>body { font: 1rem/1.6 system-ui; max-width: 44rem; margin: auto; padding: 1rem; overflow-wrap: anywhere } pre { white-space: pre-wrap }</style>
<h1>quicgap</h1>
<p>This page came over <b id="protocol"></b>.</p>
<script>protocol.textContent = performance.getEntriesByType("navigation")[0].nextHopProtocol</script>
${listed}
<h2>Trust and HTTP/3</h2>
${steps}
</html>
`.source;
}
