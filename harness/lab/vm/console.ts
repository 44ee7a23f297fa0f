import { stripVTControlCharacters } from "node:util";
import { lastWordsOf } from "../../process.js";

const SHOWN_LINES = 12;

/** A Linux panic ends in a stack trace, which says less than what led up to it. */
export function consoleLines(text: string): string[] {
  const lines = stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .replace(/\p{Cc}/gu, " ")
        .trim()
        .slice(0, 200),
    )
    .filter((line) => line !== "");
  const panic = lines.findIndex((line) => line.includes("Kernel panic"));
  return lines.slice(0, panic < 0 ? undefined : panic + 1).slice(-SHOWN_LINES);
}

export function consoleWords(text: string): string {
  const words = lastWordsOf(consoleLines(text).join("\n"));
  return words === "" ? "its console said nothing" : `its console last said: ${words}`;
}
