import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import type * as dashjs from "dashjs";

export function dashjsScript(): string {
  return readFileSync(createRequire(import.meta.url).resolve("dashjs"), "utf8");
}

function leavesOf(value: unknown, path: string): [string, unknown][] {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, path ? `${path}.${key}` : key));
}

interface Facts {
  readonly version: string;
  /** By dotted name. */
  readonly defaults: ReadonlyMap<string, unknown>;
}

let facts: Facts | undefined;

/** Asks the real dash.js, in as much of a page as it needs in order to load. */
export function dashjsFacts(): Facts {
  if (facts) return facts;
  const ignore = (): void => {};
  const page: Record<string, unknown> = {
    navigator: { userAgent: "" },
    document: { readyState: "loading", addEventListener: ignore },
    addEventListener: ignore,
    getComputedStyle: () => ({}),
    setInterval: ignore,
    setTimeout: ignore,
    console: { log: ignore },
  };
  runInNewContext(`var window = this, self = this; ${dashjsScript()}`, page);
  const player = (page.dashjs as typeof dashjs).MediaPlayer().create();
  facts = { version: player.getVersion(), defaults: new Map(leavesOf(player.getSettings(), "")) };
  return facts;
}
