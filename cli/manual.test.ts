import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import type { Nodes } from "mdast";
import { describe, expect, it } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { nodesIn, parsedMarkdown } from "../harness/report/markdown.fixture.js";
import { builtInStudyNames } from "./built-in-studies.js";
import { createProgram } from "./program.js";

const PAGES = ["README.md", ...readdirSync(packagePath("docs")).map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md"),
);
const nodesOf = new Map(
  PAGES.map((page) => [page, nodesIn(parsedMarkdown(readFileSync(packagePath(page), "utf8")))]),
);
const scripts: Record<string, string> = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).scripts;
const program = createProgram();

/** Other programs' flags, which a page names on their own. */
const OTHERS_FLAGS = [
  "--connect-to --http1.1 --http2 --http3-only --write-out",
  "--disable-http2 --disable-quic --origin-to-force-quic-on --user-data-dir",
  "--build-arg --cgroupns --cpus --cpuset-cpus --network --pid --privileged --secret",
].flatMap((flags) => flags.split(" "));
/** The client that the architecture's page has its reader add. */
const WORKED_EXAMPLE = "wget";

function textOf(node: Nodes): string {
  return nodesIn(node)
    .map((each) => ("value" in each ? each.value : ""))
    .join("");
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return (nodesOf.get(page) ?? [])
    .filter((node) => node.type === "heading")
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-"),
    );
}

function leadsNowhere(page: string, url: string): boolean {
  const [path, anchor] = url.split("#");
  const target = path ? join(dirname(page), path) : page;
  return !existsSync(packagePath(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
}

function codeLinesOf(page: string): string[] {
  return (nodesOf.get(page) ?? []).flatMap((node) => {
    if (node.type === "inlineCode") return [node.value.replaceAll("\n", " ")];
    return node.type === "code" ? node.value.replaceAll("\\\n", " ").split("\n") : [];
  });
}

/** What follows `quicgap` in a line that calls it, by name or through npm. */
function argumentsIn(line: string): string[] {
  const [, script = "", rest = ""] = /^npm run (?:-s )?(\S+)(?: -- (.*))?/.exec(line) ?? [];
  const call =
    scripts[script]?.startsWith("node bin/quicgap.js") && !scripts[script].includes("&&")
      ? `${scripts[script].replace("node bin/quicgap.js", "quicgap")} ${rest}`
      : line;
  return /^(?:sudo )?quicgap +(.*?)(?: +[#|>].*)?$/.exec(call)?.[1]?.trim().split(/ +/) ?? [];
}

function flagsIn(words: readonly string[]): string[] {
  return words.flatMap((word) => /^\[?(--[a-z][a-z\d.-]*)(?![\w.-])/.exec(word)?.[1] ?? []);
}

function flagsOf(command: Command): string[] {
  return ["--help", ...command.options.flatMap(({ long }) => long ?? [])];
}

function allFlagsOf(command: Command): string[] {
  return [...flagsOf(command), ...command.commands.flatMap(allFlagsOf)];
}

function unknownWords(command: Command, words: readonly string[]): string[] {
  const [first = "", ...rest] = words;
  if (command.name() === "container") return unknownWords(program, words);
  if (command.commands.length > 0 && /^[a-z]/.test(first)) {
    const inner = command.commands.find((each) => [each.name(), ...each.aliases()].includes(first));
    return inner ? unknownWords(inner, rest) : [first];
  }
  const isStudyName = command.name() === "study" && /^[a-z][a-z\d-]*$/.test(first);
  return [
    ...(isStudyName && !builtInStudyNames().includes(first) ? [first] : []),
    ...flagsIn(words).filter((flag) => !flagsOf(command).includes(flag)),
  ];
}

it("tells a command, flag or study that does not exist", () => {
  const unknownIn = (line: string) => unknownWords(program, argumentsIn(line));
  expect(unknownIn("npm run -s quicgap -- trace show walk.csv")).toEqual(["show"]);
  expect(unknownIn("npm run web -- --site sample --abr bb   # --comment")).toEqual(["--abr"]);
  expect(unknownIn("sudo quicgap study last-look --rounds 3")).toEqual(["last-look"]);
});

describe.each(PAGES)("%s", (page) => {
  const lines = codeLinesOf(page);

  it("links only to files and headings that exist", () => {
    const urls = (nodesOf.get(page) ?? []).flatMap((node) => ("url" in node ? [node.url] : []));
    expect(urls.filter((url) => !/^[a-z]+:/.test(url) && leadsNowhere(page, url))).toEqual([]);
  });

  it("gives only commands, flags, studies and npm scripts that exist", () => {
    const known = [...allFlagsOf(program), ...OTHERS_FLAGS];
    const loneFlags = lines
      .filter((line) => line.startsWith("--"))
      .flatMap((line) => flagsIn(line.split(" ")));
    const npmScripts = lines.flatMap((line) => /^npm run (?:-s )?(\S+)/.exec(line)?.[1] ?? []);
    expect([
      ...lines.flatMap((line) => unknownWords(program, argumentsIn(line))),
      ...loneFlags.filter((flag) => !known.includes(flag)),
      ...npmScripts.filter((name) => !(name in scripts)),
    ]).toEqual([]);
  });

  it("names only files of the repository that exist", () => {
    const inRepository =
      /^(\.ci|bench|bin|cli|clients|docker|docs|examples|harness|native|python|servers|studies|test|workloads)\/[a-z\d_./-]*$/;
    const paths = lines.flatMap((line) => line.split(/[ ,=]/)).filter((word) => inRepository.test(word));
    expect(paths.filter((path) => !path.includes(WORKED_EXAMPLE) && !existsSync(packagePath(path)))).toEqual(
      [],
    );
  });
});
