import { baseLayer } from "../../toolbox/layer.js";
import type { Server } from "../../trial/server.js";
import { consoleLines } from "./console.js";

export const IMAGE_SERVER = "image";

/** The server inside a user's image. The lab has booted it by the time that a trial starts it. */
export function imageServer(consoleText: () => string): Server {
  return {
    name: IMAGE_SERVER,
    help: "the server in --vm-image",
    factors: [],
    protocols: ["h1", "h2", "h3"],
    keepsNoLog: true,
    isUsers: true,
    layer: () => baseLayer,
    versions: async () => ({}),
    disclose: () => ({
      notes: [
        "The image boots afresh for each trial. It reads the content from a shared folder, and unless it loads that before it answers, the reading is part of what is measured.",
      ],
      unequal: [
        "The image keeps its own congestion control, buffers and cipher. What the tuning lists for the sender does not reach it.",
      ],
    }),
    async start(trial) {
      trial.quoteOnFailure("the image's console", () => consoleLines(consoleText()).join("\n"));
      trial.afterProof(async () => trial.evidence.add(`${IMAGE_SERVER}.log`, consoleText()));
      return {};
    },
  };
}
