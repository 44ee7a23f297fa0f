import { labFactors } from "../lab/factors.js";
import { readBackFile } from "../lab/read-back.js";
import type { Probe } from "./probe.js";

/** Saves what the kernel says of the lab's factors, in the cells that have one. Their effects are judged on it. */
export const readBackProbe: Probe = {
  name: "kernel settings",
  shareable: ["kernel.json"],
  metrics: [],
  watch: async ({ lab, settings, evidence }) => ({
    async open() {},
    async close() {
      if (labFactors.some(({ name }) => name in settings)) readBackFile.save(evidence, await lab.readBack());
    },
  }),
  read: () => undefined,
};
