import { InputError } from "../errors.js";
import type { Factor } from "./factor.js";
import { unknownName } from "./nearest.js";
import { quoted } from "./quoted.js";
import {
  canonicalBytes,
  canonicalDuration,
  canonicalRate,
  labelBytes,
  labelDuration,
  labelRate,
  parseBytes,
  parseCount,
  parseDurationMs,
  parseRateBps,
} from "./units.js";

type Declaration = Pick<Factor, "name" | "help" | "defaults" | "only">;

interface ChoiceDeclaration<T extends string> extends Declaration {
  /** Each canonical level, with its label. */
  readonly choices: Readonly<Record<T, string>>;
  /** Other spellings, each with the level that it means. */
  readonly aliases?: Readonly<Record<string, NoInfer<T>>>;
}

interface AxisDeclaration extends Declaration {
  readonly axisTitle: string;
}

interface Scale extends Pick<Factor<number>, "parse" | "canonical" | "label"> {
  readonly min: number;
  readonly max: number;
  readonly perAxisUnit: number;
}

function declared({ name, help, defaults, only }: Declaration): Declaration {
  return { name, help, defaults, ...(only === undefined ? {} : { only }) };
}

/** A factor whose levels can be listed. They are read in any letter case. */
export function choiceFactor<T extends string>(declaration: ChoiceDeclaration<T>): Factor<T> {
  const choices = Object.keys(declaration.choices) as T[];
  const spellings = new Map<string, T>([
    ...Object.entries(declaration.aliases ?? {}).map(
      ([alias, level]) => [alias.toLowerCase(), level] as const,
    ),
    ...choices.map((level) => [level.toLowerCase(), level] as const),
  ]);
  return {
    ...declared(declaration),
    choices,
    parse(text: string): T {
      const level = spellings.get(text.trim().toLowerCase());
      if (level === undefined) throw unknownName(declaration.name, text, choices);
      return level;
    },
    canonical: (level) => level,
    label: (level) => declaration.choices[level],
  };
}

export function boundedFactor(declaration: AxisDeclaration, scale: Scale): Factor<number> {
  const { min, max, canonical, label } = scale;
  return {
    ...declared(declaration),
    axis: { title: declaration.axisTitle, position: (value) => value / scale.perAxisUnit },
    parse(text: string): number {
      const value = scale.parse(text);
      if (value >= min && value <= max) return value;
      const side = value < min ? "too small" : "too large";
      throw new InputError(
        `${quoted(text)} is ${side}: ${declaration.name} goes from ${canonical(min)} to ${canonical(max)}`,
      );
    },
    canonical,
    label,
  };
}

/** Its value is in bits per second, and its axis in Mbit/s. */
export function rateFactor(
  declaration: AxisDeclaration & { readonly minBps: number; readonly maxBps: number },
): Factor<number> {
  return boundedFactor(declaration, {
    min: declaration.minBps,
    max: declaration.maxBps,
    perAxisUnit: 1e6,
    parse: parseRateBps,
    canonical: canonicalRate,
    label: labelRate,
  });
}

/** Its value is in bytes, and its axis in MB. */
export function bytesFactor(
  declaration: AxisDeclaration & { readonly minBytes: number; readonly maxBytes: number },
): Factor<number> {
  return boundedFactor(declaration, {
    min: declaration.minBytes,
    max: declaration.maxBytes,
    perAxisUnit: 1e6,
    parse: parseBytes,
    canonical: canonicalBytes,
    label: labelBytes,
  });
}

/** Its label carries its name ("parallel 4"), since a bare number says nothing in a list of levels. */
export function countFactor(
  declaration: AxisDeclaration & { readonly min: number; readonly max: number },
): Factor<number> {
  return boundedFactor(declaration, {
    min: declaration.min,
    max: declaration.max,
    perAxisUnit: 1,
    parse: parseCount,
    canonical: String,
    label: (count) => `${declaration.name} ${count}`,
  });
}

/** Its value is in ms, and its axis in seconds unless `axisUnitMs` differs. Its label carries its name. */
export function durationFactor(
  declaration: AxisDeclaration & {
    readonly minMs: number;
    readonly maxMs: number;
    readonly axisUnitMs?: number;
  },
): Factor<number> {
  return boundedFactor(declaration, {
    min: declaration.minMs,
    max: declaration.maxMs,
    perAxisUnit: declaration.axisUnitMs ?? 1000,
    parse: parseDurationMs,
    canonical: canonicalDuration,
    label: (ms) => `${declaration.name} ${labelDuration(ms)}`,
  });
}
