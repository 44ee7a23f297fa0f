const EXAMPLE_CHARACTERS = 80;

/** Counts what was left out or changed, for one sentence on each kind. */
export class Notes {
  readonly #kinds = new Map<string, { count: number; readonly example: string }>();

  add(kind: string, example: string): void {
    const known = this.#kinds.get(kind);
    if (known) known.count += 1;
    else this.#kinds.set(kind, { count: 1, example: shortened(example) });
  }

  sentences(): string[] {
    return [...this.#kinds].map(([kind, { count, example }]) =>
      count === 1 ? `${kind}: ${example}.` : `${kind}: ${example} and ${count - 1} more.`,
    );
  }
}

/** Fit for a terminal. */
export function shortened(text: string): string {
  const start = text.slice(0, EXAMPLE_CHARACTERS).replace(/\p{Cc}/gu, "?");
  return text.length > EXAMPLE_CHARACTERS ? `${start}…` : start;
}
