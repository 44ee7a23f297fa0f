import { join } from "node:path";
import { packagePath } from "../harness/package-root.js";
import { type Benchmark, median, QUICGAP, timed, under } from "./figure.js";

export const help: Benchmark = async () => {
  const seconds: number[] = [];
  for (let count = 0; count < 11; count++) seconds.push(await timed([process.execPath, QUICGAP, "--help"]));
  return [under("--help, median of 11", median(seconds), 0.3, "s")];
};

/** What is committed, with an empty toolbox cache and an empty npm cache. */
export const firstReport: Benchmark = async (folder) => {
  const cwd = join(folder, "clone");
  await timed(["git", "clone", "--quiet", packagePath(), cwd]);
  const env = { ...process.env, QUICGAP_HOME: join(folder, "cache"), npm_config_cache: join(folder, "npm") };
  return [
    under("npm start, fresh clone and empty caches", await timed(["npm", "start"], { cwd, env }), 300, "s"),
    under("npm start, again", await timed(["npm", "start"], { cwd, env }), 90, "s"),
  ];
};
