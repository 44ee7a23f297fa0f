/** nginx reads no word over 4,096 bytes, and quoting makes at most nine of one character. */
export const LONGEST_TEXT = 440;
/** The same for `literal`, of ASCII text, where it makes at most two. */
export const LONGEST_LITERAL = 2000;
const PIECE_BYTES = 4000;

function escaped(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
}

/** For a place where nginx expands no variables. */
export function literal(text: string): string {
  return `"${escaped(text)}"`;
}

/** For a place where it does. It has no escape for `$`, so replay.conf keeps one in a variable. */
export function unexpanded(text: string): string {
  return literal(text).replaceAll("$", () => `\${dollar}`);
}

export function fitsOneWord(text: string): boolean {
  return text.length <= LONGEST_TEXT || Buffer.byteLength(unexpanded(text)) <= PIECE_BYTES;
}

function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let piece = "";
  for (const part of text.match(/[\s\S]{1,400}/gu) ?? []) {
    if (!fitsOneWord(piece + part)) {
      pieces.push(piece);
      piece = "";
    }
    piece += part;
  }
  return [...pieces, piece];
}

/** Directives that give a variable a text of any length. */
export function assignment(variable: string, text: string): string[] {
  return piecesOf(text).map(
    (piece, index) =>
      `set $${variable} "${index === 0 ? "" : `\${${variable}}`}${unexpanded(piece).slice(1)};`,
  );
}

export function block(head: string, lines: readonly string[]): string {
  return `${head} {\n    ${lines.join("\n    ")}\n}\n`;
}
