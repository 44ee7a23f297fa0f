import { availableParallelism } from "node:os";
import { defaultExclude, defineConfig } from "vitest/config";

function files(...names: string[]): string[] {
  return names.map((name) => `test/${name}.test.ts`);
}

/** These measure nothing and wait for no deadline, so that they can share the cores. Their labs take turns. */
const COMMANDS = files(
  "bad-input",
  "merge",
  "report-matrix-page",
  "report-sites-page",
  "sharing",
  "stored-runs",
  "trace-commands",
);
const SLOW_COMMANDS = files("install", "notebooks", "own-builds", "published-run");

/** Every workload from end to end, and the lab under them. */
const END_TO_END = files(
  "download",
  "lab",
  "machine",
  "native",
  "nginx-serving",
  "report-page",
  "requests",
  "sink",
  "suite",
  "tunnel",
  "video",
  "web",
);

const sharingCores = { maxWorkers: availableParallelism(), testTimeout: 600_000, hookTimeout: 600_000 };

/** These measure, so nothing else may run beside them. */
const alone = {
  fileParallelism: false,
  sequence: { groupOrder: 1 },
  setupFiles: ["test/stolen-time.fixture.ts"],
  retry: { count: 2, delay: 10_000, condition: /\(the hypervisor took \d+% of a core\)$/ },
  testTimeout: 300_000,
  hookTimeout: 300_000,
};

// `npm run test:slow` runs the projects whose name starts with "slow", and `npm test` all others.
export default defineConfig({
  test: {
    projects: [
      {
        name: "unit",
        include: ["**/*.test.ts"],
        exclude: [...defaultExclude, "test/**", "**/target/**", "**/.venv/**"],
        ...sharingCores,
        testTimeout: 60_000,
      },
      { name: "commands", include: COMMANDS, ...sharingCores },
      { name: "end-to-end", include: END_TO_END, ...alone },
      { name: "slow-commands", include: SLOW_COMMANDS, ...sharingCores },
      {
        name: "slow-end-to-end",
        // Whatever no list names.
        include: ["test/**/*.test.ts"],
        exclude: [...COMMANDS, ...END_TO_END, ...SLOW_COMMANDS],
        ...alone,
      },
    ].map((test) => ({ test })),
  },
});
