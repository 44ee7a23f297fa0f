import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ClockReading } from "./read-back.js";

/** By CPU, in kHz. */
type Ranges = Record<string, readonly [least: number, most: number]>;

/** The CPUs' clocks, through cpufreq. They belong to the whole machine, so each change is first written down. */
export class Clocks {
  constructor(
    private readonly cpuFolder = "/sys/devices/system/cpu",
    // A reboot empties /run, and resets the clocks too.
    private readonly journal = "/run/quicgap-clocks.json",
  ) {}

  /** `others` are CPUs whose clock has to stay as it is. */
  whyNot(cpus: readonly number[], others: readonly number[], megahertz: number): string | undefined {
    for (const cpu of cpus) {
      const [least] = this.numbers(cpu, "cpuinfo_min_freq");
      const [most] = this.numbers(cpu, "cpuinfo_max_freq");
      if (least === undefined || most === undefined)
        return "setting a clock needs cpufreq, which this machine lacks; a share such as 50% stands in for it";
      if (megahertz * 1000 < least || megahertz * 1000 > most)
        return `the clock of CPU ${cpu} goes from ${least / 1000} to ${most / 1000} MHz`;
      const steps = this.numbers(cpu, "scaling_available_frequencies").map((khz) => Math.round(khz / 1000));
      if (steps.length > 0 && !steps.includes(megahertz))
        return `the clock of CPU ${cpu} can only be ${steps.join(", ")} MHz`;
      const tied = [cpu, ...this.numbers(cpu, "related_cpus")].find((each) => others.includes(each));
      if (tied !== undefined) return `that clock is also that of CPU ${tied}, which the other end uses`;
    }
    return undefined;
  }

  hold(cpus: readonly number[], megahertz: number): void {
    const present = Object.fromEntries(cpus.map((cpu) => [cpu, this.range(cpu)]));
    writeFileSync(`${this.journal}.new`, JSON.stringify({ ...present, ...this.recorded() }));
    renameSync(`${this.journal}.new`, this.journal);
    for (const cpu of cpus) this.set(cpu, megahertz * 1000, megahertz * 1000);
  }

  /** Undoes every `hold`, also those of a run that was killed. */
  restore(): void {
    for (const [cpu, [least, most]] of Object.entries(this.recorded())) this.set(Number(cpu), least, most);
    rmSync(this.journal, { force: true });
  }

  read(cpus: readonly number[]): ClockReading[] {
    return cpus
      .map((cpu) => this.range(cpu))
      .map(([least, most]) => ({ leastMhz: least / 1000, mostMhz: most / 1000 }));
  }

  private recorded(): Ranges {
    return existsSync(this.journal) ? (JSON.parse(readFileSync(this.journal, "utf8")) as Ranges) : {};
  }

  private range(cpu: number): Ranges[string] {
    return [this.numbers(cpu, "scaling_min_freq")[0] ?? 0, this.numbers(cpu, "scaling_max_freq")[0] ?? 0];
  }

  private set(cpu: number, leastKhz: number, mostKhz: number): void {
    // Older kernels refuse a floor above the ceiling, even for a moment.
    writeFileSync(this.path(cpu, "scaling_min_freq"), String(this.numbers(cpu, "cpuinfo_min_freq")[0]));
    writeFileSync(this.path(cpu, "scaling_max_freq"), String(mostKhz));
    writeFileSync(this.path(cpu, "scaling_min_freq"), String(leastKhz));
  }

  private path(cpu: number, name: string): string {
    return join(this.cpuFolder, `cpu${cpu}`, "cpufreq", name);
  }

  private numbers(cpu: number, name: string): number[] {
    const path = this.path(cpu, name);
    return existsSync(path) ? (readFileSync(path, "utf8").match(/\d+/g) ?? []).map(Number) : [];
  }
}
