import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { InputError } from "../../../harness/errors.js";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import { checkModule, commandFor } from "./own-rule.js";
import { runningRule, situation } from "./situation.fixture.js";

const FIRST = situation({ bufferS: 3 });
const SECOND = situation({ bufferS: 4, throughputs: [50] });
const PYTHON = "import json, sys\nfor line in sys.stdin:\n    print(json.loads(line)['bufferS'])\n";
const ESM = "export const choose = (s) => s.bufferS;";
const shell = (body) => `#!/bin/sh\nwhile read -r line; do ${body}; done\n`;

function saved(name, text, mode = 0o755) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text, { mode });
  return path;
}

describe("a rule that works", () => {
  test.each([
    ["an ES module outside any package", "r.js", ESM],
    ["an odd file name", "--my rule #1 100%.mjs", ESM],
    ["a module with a BOM and CRLF", "r.js", `\uFEFF// Mine\r\n${ESM}\r\n`],
    ["CommonJS", "r.js", "exports.choose = (s) => ({ rung: s.bufferS });"],
    [
      "a CommonJS method",
      "r.cjs",
      "function choose(s) { return s[this.key]; }\nmodule.exports = { choose, key: 'bufferS' };",
    ],
    ["an async default export", "r.mjs", "export default { async choose(s) { return s.bufferS; } };"],
    ["an odd Python file name", "-a=b c.py", `#!/usr/bin/env python3\n${PYTHON}`],
    [
      "Python with a BOM and CRLF",
      "r.py",
      `\uFEFF#!/usr/bin/env python3\n${PYTHON}`.replaceAll("\n", "\r\n"),
    ],
    ["Python that is not executable", "r.py", `#!/no/such/python\n${PYTHON}`, 0o644],
    ["a program", "-my rule", `#!/bin/sh\nread -r a; printf '3\\r\\n\\n'; read -r b; printf '{"rung": 4}'`],
  ])("%s", async (_, name, text, mode) => {
    const path = saved(name, text, mode);
    checkModule(path, name);
    const { choose } = await runningRule(path);
    expect(await Promise.all([choose(FIRST), choose(SECOND)])).toEqual([3, 4]);
  });

  test("what a module prints is no answer", async () => {
    const text = `import { writeSync } from "node:fs"; console.log("hello");
      export function choose() { process.stdout.write("1\\n"); writeSync(1, "2\\n2"); return 5; }`;
    const { choose, started } = await runningRule(saved("r.js", text));
    expect(await choose(FIRST)).toBe(5);
    await vi.waitFor(() => expect(started.log()).toContain("hello\n1\n"));
  });

  test("a module's loading does not count towards its first answer", async () => {
    const path = saved("r.mjs", `await new Promise((done) => setTimeout(done, 1200)); ${ESM}`);
    const { choose } = await runningRule(path, { firstAnswerMs: 1000 });
    expect(await choose(FIRST)).toBe(3);
  });
});

describe("a rule that fails", () => {
  const module = (body) => ["r.js", `export async function choose() {\n${body} }`];
  test.each([
    [...module("throw new Error('no model')"), "threw Error: no model (r.js:2)"],
    [...module("throw 'text'"), "threw 'text'"],
    [
      ...module("await new Promise(() => setTimeout(() => { throw new Error('late'); }))"),
      "threw Error: late",
    ],
    [...module("throw new Error('x'.repeat(3e6))"), "threw Error: xxx"],
    [...module("process.exit(7)"), "ended with status 7"],
    [...module(""), 'answered "undefined", but a rung is an index from 0 to 5'],
    [...module("return NaN"), 'answered "NaN"'],
    [...module("return '2'"), `answered "'2'"`],
    [
      ...module("return 80"),
      'answered "80", but a rung is an index from 0 to 5; that looks like the bitrate of rung 2',
    ],
    ["r", shell("echo 6"), 'answered "6"'],
    ["r", shell("echo -1"), 'answered "-1"'],
    ["r", shell("echo 1.5"), 'answered "1.5"'],
    ["r", shell("echo thinking"), 'answered "thinking"'],
    ["r.py", "input()\nraise ValueError('no model')", /ended with status 1: .*ValueError: no model/],
  ])("%s: %s", async (name, text, cause) => {
    const { choose } = await runningRule(saved(name, text));
    const answer = choose(SECOND);
    await expect(answer).rejects.toThrow('the rule "mine" failed at chunk 2: it ');
    await expect(answer).rejects.toThrow(cause);
  });

  test.each([
    ["r.js", "export function choose(s) { while (s.history.length > 0); return 0; }"],
    ["r.js", "export const choose = (s) => (s.history.length > 0 ? new Promise(() => {}) : 0);"],
    ["r", "#!/bin/sh\nread -r a; echo 0; read -r b; printf 0; sleep 60"],
  ])("by hanging is not asked again: %s: %s", async (name, text) => {
    const { choose } = await runningRule(saved(name, text), { answerMs: 200 });
    expect(await choose(FIRST)).toBe(0);
    await expect(choose(SECOND)).rejects.toThrow("at chunk 2: it gave no answer within 0.2 s");
    await expect(choose(FIRST)).rejects.toThrow("at chunk 2");
  });

  test("by printing two lines does not have the second taken for an answer", async () => {
    const { choose } = await runningRule(saved("r", shell("printf '1\\n2\\n'")));
    await choose(FIRST);
    await expect(choose(SECOND)).rejects.toThrow('printed "2" unasked');
  });

  test("to load never starts", async () => {
    await expect(runningRule(saved("r.js", "for (;;);"), { loadMs: 200 })).rejects.toThrow(
      'the rule "mine" failed to load: it took more than 0.2 s',
    );
  });
});

describe("before the run", () => {
  function expectRefusal(check, cause) {
    expect(check).toThrow(
      expect.objectContaining({ constructor: InputError, message: expect.stringMatching(cause) }),
    );
  }

  test.each([
    [/is not executable/, "r.sh", shell("echo 0"), 0o644],
    [/is TypeScript/, "r.ts", ESM],
    [/is empty/, "r.py", ""],
    [/UTF-16/, "r.py", Buffer.from(`\uFEFF${PYTHON}`, "utf16le")],
    [/CRLF/, "r.sh", "#!/bin/sh\r\necho 0\r\n"],
    [/byte-order mark/, "r.sh", "\uFEFF#!/bin/sh\n"],
    [/has no #! line/, "r.sh", "echo 0\n"],
    [/names "\/no\/python"/, "r.py", "#!/no/python\n"],
    [/names "no-such-language"/, "r", "#!/usr/bin/env no-such-language\n"],
  ])("a file is refused: %s", (cause, name, text, mode) => {
    expectRefusal(() => commandFor(saved(name, text, mode), name), cause);
  });

  test("a folder and a missing file are refused", () => {
    expectRefusal(() => commandFor(scratchFolder(), "mine"), /"mine" is a folder/);
    expectRefusal(() => commandFor(join(scratchFolder(), "r.js"), "r.js"), /cannot read the rule "r.js"/);
  });

  test("a binary runs itself", () => expect(commandFor("/bin/cat", "cat")).toEqual(["/bin/cat"]));

  test.each([
    [/SyntaxError.*r\.js:3/, "r.js", "export function choose() {\n\n  return 1 +;\n}"],
    [/SyntaxError.*r\.mjs:2/, "r.mjs", "export function choose() {\n"],
    [/SyntaxError.*r\.cjs:2/, "r.cjs", "\nexports.choose = (;"],
    [/ReferenceError.*r\.js:2/, "r.js", `${ESM}\nmissing();`],
    [/Cannot find module.*gone\.js/, "r.js", "import './gone.js';"],
    [/exports no function called choose/, "r.js", "export const choose = 3;"],
    [/awaits something that never happens/, "r.mjs", "await new Promise(() => {});"],
    [/ended with status 0/, "r.js", "process.exit(0);"],
  ])("a module is refused: %s", (cause, name, text) => {
    const path = saved(name, text);
    expectRefusal(() => checkModule(path, name), cause);
  });

  test("a module that hangs at load is refused", () => {
    expectRefusal(() => checkModule(saved("r.js", "for (;;);"), "r.js", 300), /loading within 0.3 s/);
  });

  test("a module that leaves a timer running is accepted at once", () => {
    const startMs = performance.now();
    checkModule(saved("r.js", `setInterval(() => {}, 1000); ${ESM}`), "r.js");
    expect(performance.now() - startMs).toBeLessThan(15_000);
  });
});
