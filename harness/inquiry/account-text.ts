import { paragraphs, printable, table, wrapped } from "../report/plain-text.js";
import { shortened } from "../report/prose.js";
import { type Account, type Block, changeOf, intervalOf } from "./account.js";

const LONGEST_REMARK = 70;

function linesOf(block: Block): readonly string[] {
  switch (block.kind) {
    case "text":
      return wrapped(block.text, 2, 4);
    case "gains":
      return table(
        block.entries.map(({ name, gain, remark }) => [
          `  ${name}`,
          gain ? changeOf(gain) : "-",
          gain ? intervalOf(gain) : "",
          shortened(remark, LONGEST_REMARK),
        ]),
        ["left", "right", "left", "left"],
      );
    case "lines":
      // Not wrapped, since they are to be pasted.
      return [
        ...wrapped(`${block.where}:`, 2),
        ...block.lines.flatMap((line) => line.split("\n")).map((line) => `    ${printable(line)}`),
      ];
    case "drawn":
      return block.text;
  }
}

export function accountText({ title, finding, passages }: Account): string {
  return paragraphs([
    [...wrapped(title), ...wrapped(finding)],
    ...passages.map(({ title, blocks }) => [...wrapped(title), ...blocks.flatMap(linesOf)]),
  ]);
}
