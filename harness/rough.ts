import { labelBytes } from "./study/units.js";

/** For estimates, which two digits serve: "1.2 GB". */
export function roughBytes(bytes: number): string {
  return labelBytes(Math.round(Number(bytes.toPrecision(2))));
}

export function roughDuration(durationMs: number): string {
  const seconds = Math.round(durationMs / 1000);
  if (seconds < 120) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}
