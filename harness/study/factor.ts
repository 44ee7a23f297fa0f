/** Factor names, each with one level as text. */
export type Levels = Readonly<Record<string, string>>;

/** A setting that a study may vary. Flags, help, validation and report axes all come from this. */
export interface Factor<T = unknown> {
  /** The flag's name. A dotted name has no flag of its own and goes through `--set`. */
  readonly name: string;
  readonly help: string;
  /** The levels of a study that names none. With none here either, cells lack the factor. */
  readonly defaults: readonly string[];
  /** Every level, where they can be listed. */
  readonly choices?: readonly string[];
  /** For a factor that belongs to some cells only; judged on the factors that have no such condition. */
  readonly only?: { readonly needs: string; holds(settings: Levels): boolean };
  /** For a factor that can be a chart's x axis. */
  readonly axis?: { readonly title: string; position(value: T): number };
  /** Throws an `InputError` that quotes the text and names the cause. */
  parse(text: string): T;
  /** The one spelling that results use: "1gbit". `parse` reads it back to the same value. */
  canonical(value: T): string;
  /** For people: "1 Gbit/s". */
  label(value: T): string;
}

/** One level of every factor that applies. */
export interface Cell {
  /** What results show: canonical levels or the user's names for them, and `repeat` for a level given twice. */
  readonly factors: Levels;
  /** What the lab runs: the canonical level of each declared factor, with names resolved. */
  readonly settings: Levels;
}

/** The cell's value of a factor that has a default and applies to it. */
export function settingOf<T>(settings: Levels, factor: Factor<T>): T {
  const text = settings[factor.name];
  if (text === undefined) throw new Error(`the cell has no level of ${factor.name}`);
  return factor.parse(text);
}

export function optionalSettingOf<T>(settings: Levels, factor: Factor<T>): T | undefined {
  return settings[factor.name] === undefined ? undefined : settingOf(settings, factor);
}
