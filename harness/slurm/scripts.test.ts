import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { sbatchOption } from "./sbatch.js";
import { lastAttemptIn, shardScript, timeLimitMinutes } from "./scripts.js";

it("passes any text through a real shell as it is, and to no option of sbatch", () => {
  const pieces = fc.constantFrom(
    "'",
    '"',
    "$(id)",
    "`",
    "\\",
    " ",
    "\n#SBATCH --oversubscribe\n",
    "*",
    "é",
    ";",
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      const argv = ["sh", "-c", `printf '%s\\0' "$HOME" "$@"`, "sh"];
      const script = shardScript({ argv, env: { HOME: text }, runDir: text }, 3, 60, [text]);
      const env = { ...process.env, SLURM_ARRAY_TASK_ID: "2" };
      const output = execFileSync("sh", ["-c", script], { env, encoding: "utf8" });
      expect(output.slice(output.indexOf("\n") + 1).split("\0")).toEqual([
        text,
        "slurm-shard",
        text,
        text,
        "2",
        "",
      ]);
      expect(script.slice(0, script.indexOf("\necho"))).not.toContain("oversubscribe");
    }),
    { seed: 1, numRuns: 25 },
  );
});

it("allows three times the estimate and half an hour, and an hour to build", () => {
  expect([timeLimitMinutes(3600e3, false), timeLimitMinutes(3600e3, true)]).toEqual([210, 270]);
});

it("takes an option of sbatch with or without its dashes", () => {
  expect(["partition=a b", "--time=1-0", "hold"].map(sbatchOption)).toEqual([
    "--partition=a b",
    "--time=1-0",
    "--hold",
  ]);
});

it.each(["", "-p", "partition long", "array=1", "--overs", "wrap=id", "exclusive=user"])(
  "refuses --sbatch %j",
  (text) => {
    expect(() => sbatchOption(text)).toThrow(/^--sbatch: /);
  },
);

it("finds the node and the cause of a job's last attempt", () => {
  const earlier = "quicgap: on n1\ntrial 1/4\nerror: stopped by SIGTERM\n";
  expect(lastAttemptIn(`${earlier}quicgap: on n2\nerror: no rights\n  Ask.\n`)).toEqual({
    host: "n2",
    cause: ["error: no rights", "  Ask."],
  });
  expect(lastAttemptIn(`${earlier}quicgap: on n3\nexec: node: not found\n`).cause).toEqual([
    "exec: node: not found",
  ]);
  const limit = "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT noon DUE TO TIME LIMIT ***";
  expect(lastAttemptIn(`quicgap: on n1\nerror: a trial\ntrial 2/4\n${limit}\n`).cause).toEqual([limit]);
});
