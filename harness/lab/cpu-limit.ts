import { InputError } from "../errors.js";
import type { Levels } from "../study/factor.js";
import { quoted } from "../study/quoted.js";

export type End = "receiver" | "sender";
export const ENDS: readonly End[] = ["receiver", "sender"];

export type CpuLimit =
  | { readonly kind: "none" }
  | { readonly kind: "quota"; readonly percent: number }
  | { readonly kind: "clock"; readonly megahertz: number };

export function parseCpuLimit(text: string): CpuLimit {
  if (/^\s*full\s*$/i.test(text)) return { kind: "none" };
  const [, number, unit = ""] = /^\s*(\d+(?:\.\d+)?)\s*(%|[GM]Hz)\s*$/i.exec(text) ?? [];
  const percent = Number(number);
  if (unit === "%" && percent >= 5 && percent <= 6400) return { kind: "quota", percent };
  const megahertz = Math.round(Number(number) * (/^g/i.test(unit) ? 1000 : 1));
  if (unit !== "%" && megahertz >= 100 && megahertz <= 10_000) return { kind: "clock", megahertz };
  throw new InputError(
    `${quoted(text)} is not a limit on a CPU`,
    "Write a share of one core from 5% to 6400%, a clock from 100MHz to 10GHz, or full.",
  );
}

export function cpuLimitOf(settings: Levels, end: End): CpuLimit {
  return parseCpuLimit(settings[`${end}-cpu`] ?? "full");
}

/** The end's quota in cores: 0.5 for 50%. Undefined where it has none. */
export function cpuShareOf(settings: Levels, end: End): number | undefined {
  const limit = cpuLimitOf(settings, end);
  return limit.kind === "quota" ? limit.percent / 100 : undefined;
}
