import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { nodesIn, parsedMarkdown, shownText, tablesIn } from "./markdown.fixture.js";
import { markdownCode, markdownDetails, markdownTable, markdownText } from "./markdown-text.js";

const PIECES = [
  ..."\\`*_[]()<>|~&$#@!:.-+=^/\"' \n\ta1é",
  ...["```", "---", "1. ", "    ", "<b>", "&amp;", "[^1]", "[x](y)", "[ ] ", "\r\n", "a_b"],
  ...["@octocat", "#123", "GH-7", ":smile:", "https://a.test/x", "www.a.test", "me@a.test"],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));
const oneLine = (text: string) => text.replace(/[\t\r\n]+/g, " ").trim();

describe("text in Markdown", () => {
  it.each([
    ["a paragraph", "", ["paragraph"]],
    ["a heading", "### ", ["heading"]],
    ["a list's item", "- ", ["list", "listItem", "paragraph"]],
  ])("stays the same plain text in %s", (_, opening, holders) => {
    const property = fc.property(texts, (text) => {
      fc.pre(oneLine(text) !== "");
      const tree = parsedMarkdown(opening + markdownText(text));
      expect(nodesIn(tree).map(({ type }) => type)).toEqual(["root", ...holders, "text"]);
      expect(shownText(tree)).toBe(oneLine(text));
    });
    fc.assert(property, { numRuns: 200 });
  });

  it("stays in its cell of a table", () => {
    const row = fc.tuple(texts, texts);
    const property = fc.property(row, fc.array(row, { maxLength: 2 }), (head, rows) => {
      expect(tablesIn(markdownTable(head, rows))).toEqual([
        [head, ...rows].map((cells) => cells.map(oneLine)),
      ]);
    });
    fc.assert(property, { numRuns: 200 });
  });

  it("leaves GitHub no mention, reference or emoji to find after parsing", () => {
    const property = fc.property(texts, (text) => {
      for (const node of nodesIn(parsedMarkdown(markdownText(text))))
        if (node.type === "text") expect(node.value).not.toMatch(/@\w|#\d|GH-\d|:\w+:/);
    });
    fc.assert(property, { numRuns: 100 });
  });

  it("leaves figures and names as they are, and sets figures to the right", () => {
    expect(markdownTable(["metric", "change"], [["tcp_rmem", "-35.6%"], ["1.5 s"]])).toBe(
      "| metric | change |\n| --- | --: |\n| tcp_rmem | -35.6% |\n| 1.5 s |  |",
    );
  });

  it("keeps code within its fence", () => {
    const code = "a\n```\n````\nb";
    expect(parsedMarkdown(markdownCode(code, "sh")).children).toMatchObject([{ lang: "sh", value: code }]);
  });

  it("folds Markdown under a title that cannot close the fold", () => {
    expect(parsedMarkdown(markdownDetails("</summary>", "text")).children).toMatchObject([
      { value: "<details><summary>&#60;/summary&#62;</summary>" },
      { type: "paragraph" },
      { value: "</details>" },
    ]);
  });
});
