import fc from "fast-check";
import { expect, it } from "vitest";
import { html } from "./markup.js";

it("escapes text for elements and quoted attributes", () => {
  expect(html`<p title="${`"'`}">${"<b>&"}</p>`.source).toBe('<p title="&quot;&#39;">&lt;b&gt;&amp;</p>');
});

it("escapes nested templates and lists once", () => {
  expect(html`${["<", html`<i>${"&"}</i>`]}`.source).toBe("&lt;<i>&amp;</i>");
});

it("leaves nothing for false and undefined, but keeps a zero", () => {
  expect(html`${false}${undefined}${0}`.source).toBe("0");
});

it("lets no text open a tag or close an attribute", () => {
  fc.assert(fc.property(fc.string(), (text) => !/[<>"']/.test(html`${text}`.source)));
});
