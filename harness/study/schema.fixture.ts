import type { Levels } from "./factor.js";
import { bytesFactor, choiceFactor, countFactor, rateFactor } from "./factor-kinds.js";
import type { Schema, Study } from "./study.js";

/** Shaped like the download workload's schema. Firefox cannot do more than 6 in parallel here. */
export const testSchema: Schema = {
  workload: "download",
  help: "downloads a file",
  factors: [
    choiceFactor({
      name: "client",
      help: "the program that receives",
      choices: { curl: "curl", chromium: "chromium", firefox: "firefox" },
      defaults: ["curl"],
    }),
    choiceFactor({
      name: "server",
      help: "the program that sends",
      choices: { nginx: "nginx" },
      defaults: ["nginx"],
    }),
    choiceFactor({
      name: "protocol",
      help: "the HTTP version",
      choices: { h2: "HTTP/2", h3: "HTTP/3" },
      aliases: { "HTTP/2": "h2", "HTTP/3": "h3" },
      defaults: ["h2", "h3"],
    }),
    bytesFactor({
      name: "size",
      help: "the file's size",
      defaults: ["100MB"],
      minBytes: 1,
      maxBytes: 10e9,
      axisTitle: "size (MB)",
    }),
    countFactor({
      name: "parallel",
      help: "the number of connections",
      defaults: ["1"],
      min: 1,
      max: 32,
      axisTitle: "connections",
    }),
    rateFactor({
      name: "link",
      help: "the link's rate",
      defaults: ["1gbit"],
      minBps: 1e5,
      maxBps: 100e9,
      axisTitle: "link rate (Mbit/s)",
    }),
    choiceFactor({
      name: "tuning",
      help: "how programs are configured",
      choices: { fair: "fair", stock: "stock" },
      defaults: ["fair"],
    }),
    choiceFactor({
      name: "browser-download",
      help: "how a browser takes the file",
      choices: { manager: "download manager", fetch: "fetch()" },
      defaults: ["manager"],
      only: { needs: "a browser as the client", holds: (settings) => settings.client !== "curl" },
    }),
    choiceFactor({
      name: "chromium.build",
      help: "which Chromium runs",
      choices: { "headless-shell": "headless shell", full: "full browser" },
      defaults: ["headless-shell"],
      only: { needs: "the client chromium", holds: (settings) => settings.client === "chromium" },
    }),
  ],
  metrics: [
    {
      name: "goodputMbps",
      title: "goodput",
      unit: "Mbit/s",
      help: "body bits per second",
      better: "higher",
      prominent: true,
      chartAgainst: ["link", "size"],
    },
    {
      name: "receiverCpuNsPerByte",
      title: "receiver CPU",
      unit: "ns/byte",
      help: "the receiver's CPU time per body byte",
      better: "lower",
      prominent: true,
      chartAgainst: ["link", "size"],
    },
    { name: "wirePackets", title: "wire packets", unit: "packets", help: "packets towards the receiver" },
    {
      name: "socketDrops",
      title: "socket drops",
      unit: "packets",
      help: "packets that a full socket dropped",
      better: "lower",
      canBeZero: true,
    },
  ],
  defaultCompare: "protocol",
  unsupported: (settings: Levels): string | undefined =>
    settings.client === "firefox" && Number(settings.parallel) > 6
      ? "firefox opens at most 6 connections"
      : undefined,
};

/** The default study of `testSchema`, with some factors and other fields replaced. */
export function testStudy(factors: Study["factors"] = {}, rest: Partial<Study> = {}): Study {
  return {
    workload: "download",
    factors: {
      client: ["curl"],
      server: ["nginx"],
      protocol: ["h2", "h3"],
      size: ["100MB"],
      parallel: ["1"],
      link: ["1gbit"],
      tuning: ["fair"],
      ...factors,
    },
    compare: "protocol",
    rounds: 5,
    margin: 0.02,
    metric: ["goodputMbps"],
    failOn: [],
    seed: 1,
    ...rest,
  };
}
