import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

export function parsedMarkdown(markdown: string): Root {
  return fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
}

export function nodesIn(node: Nodes): Nodes[] {
  return [node, ...("children" in node ? node.children.flatMap(nodesIn) : [])];
}

/** What a reader sees of it. */
export function shownText(node: Nodes): string {
  return nodesIn(node)
    .map((each) => (each.type === "text" ? each.value : ""))
    .join("")
    .replaceAll("\u200b", "");
}

/** Each table as rows of cells. */
export function tablesIn(markdown: string): string[][][] {
  return nodesIn(parsedMarkdown(markdown))
    .filter((node) => node.type === "table")
    .map((table) => table.children.map((row) => row.children.map(shownText)));
}
