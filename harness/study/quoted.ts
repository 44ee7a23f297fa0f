const MOST_CHARACTERS = 120;

/** The user's text as a message shows it: on one line, of bounded length, with nothing a terminal obeys. */
export function quoted(text: string): string {
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}...` : text;
  const visible = shown.replace(
    /[\p{Cc}\p{Cs}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
  return `"${visible}"`;
}
