import Table from "cli-table3";

/** Results go to stdout: as JSON alone, or as text for people. */
export function printResult(json: boolean | undefined, value: unknown, text: () => string): void {
  process.stdout.write(`${json ? JSON.stringify(value, null, 2) : text().trimEnd()}\n`);
}

const EDGES = [
  "top",
  "top-mid",
  "top-left",
  "top-right",
  "bottom",
  "bottom-mid",
  "bottom-left",
  "bottom-right",
];
const RULES = ["left", "left-mid", "mid", "mid-mid", "right", "right-mid", "middle"];

/** Indented columns without lines. */
export function columns(rows: readonly (readonly string[])[]): string {
  const table = new Table({
    chars: Object.fromEntries([...EDGES, ...RULES].map((name) => [name, ""])),
    style: { "padding-left": 2, "padding-right": 0, border: [], head: [] },
  });
  for (const row of rows) table.push([...row]);
  return table.toString().replace(/ +$/gm, "");
}
