import type { Offering } from "../../harness/serve/offering.js";
import { labelBytes } from "../../harness/study/units.js";
import { fileName, fileSizes } from "./content.js";
import { sizeFactor } from "./factors.js";

export const downloadOffering: Offering = {
  workload: "download",
  heading: "Files",
  factors: [{ ...sizeFactor, help: "the size of a file", defaults: ["1MB", "10MB", "100MB"] }],
  isPublic: true,
  offer: async (cells) => ({
    offers: fileSizes(cells).map((bytes) => ({ title: labelBytes(bytes), path: fileName(bytes) })),
  }),
};
