import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packagePath } from "../package-root.js";
import { parseFolded } from "./folding.js";
import { type End, STAGES } from "./stage-rules.js";
import { breakdownOf, stageOf } from "./stages.js";

const cases = readFileSync(packagePath("harness", "profile", "stacks.fixture.txt"), "utf8")
  .split("\n")
  .filter((line) => /^\w/.test(line))
  .map((line) => {
    const [stage, end, stack = ""] = line.split(" ");
    const frames = stack.split(";");
    return { stage, end: end as End, frames, leaf: frames.at(-1) };
  });

it.each(cases)("the $end's $leaf is $stage", ({ stage, end, frames }) => {
  expect(stageOf(frames, end)).toBe(stage);
});

it("has a recorded stack for every stage", () => {
  expect(new Set(cases.map(({ stage }) => stage))).toEqual(new Set(Object.keys(STAGES)));
});

it("takes no thread's name for a function", () => {
  expect(stageOf(["write", "[program]"], "receiver")).toBe("unattributed");
});

it("gives no figure for a stripped program's own stages, and lists its time by library and thread", () => {
  const { total, byStage, unattributed } = breakdownOf(
    parseFolded(
      "io;[app];[libc.so] 20\nio;[app] 50\npool;[app] 9\nio;[app];recvmsg 20\nio;[app];EVP_Digest 1\n",
    ),
    "receiver",
  );
  expect(total).toBe(100);
  expect(byStage).toMatchObject({ crypto: null, framing: null, unattributed: 79, syscall: 20, other: 1 });
  expect(unattributed).toEqual([
    ["app in io", 50],
    ["libc.so in io", 20],
    ["app in pool", 9],
  ]);
});

it("gives zero for a stage without samples in a program that has symbols", () => {
  expect(breakdownOf(parseFolded("app;main 99\napp;[libc.so] 1\n"), "sender").byStage.crypto).toBe(0);
});
