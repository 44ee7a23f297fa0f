export function whole(count: number): string {
  return count.toLocaleString("en-US");
}

/** "1 trial", "2,000 trials". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and c". */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** The first few items, then how many more there are. Semicolons, since an item may hold commas. */
export function firstFew(items: readonly string[], limit: number): string {
  const rest = items.length > limit ? [`and ${whole(items.length - limit)} more`] : [];
  return [...items.slice(0, limit), ...rest].join("; ");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shortened(text: string, limit: number): string {
  const characters = [...text];
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join("")}…`;
}
