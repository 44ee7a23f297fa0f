// Runs the rule in the module that its argument names: a Situation per line in, a HostMessage per line out.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { HOST_MARK } from "./host-message.js";

/** Keeps a message well within the longest line that quicgap reads. */
const MOST_CHARACTERS = 2000;

const path = process.argv[2] ?? "";
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/**
 * @param {import("./host-message.js").HostMessage} message
 * @returns {void}
 */
function send(message) {
  write(`\n${HOST_MARK}${JSON.stringify(message)}\n`);
}

/**
 * @param {unknown} thrown
 * @returns {string}
 */
function describeThrown(thrown) {
  if (!(thrown instanceof Error)) return inspect(thrown).slice(0, MOST_CHARACTERS);
  const frame = thrown.stack?.split("\n").find((line) => /^\s+at (?!.*(node:|module-host\.js))/.test(line));
  const place = /([^/]+:\d+):\d+\)?$/.exec(frame ?? "")?.[1];
  return `${thrown.name}: ${thrown.message.slice(0, MOST_CHARACTERS)}${place === undefined ? "" : ` (${place})`}`;
}

/**
 * The line that a program would print. JSON alone would turn NaN into null, and throw on a BigInt.
 * @param {unknown} answer
 * @returns {string}
 */
function answerLine(answer) {
  const rung = typeof answer === "object" && answer !== null && "rung" in answer ? answer.rung : answer;
  return inspect(rung, { breakLength: Infinity }).slice(0, MOST_CHARACTERS);
}

/**
 * @param {string} problem
 * @returns {never}
 */
function refuse(problem) {
  send({ problem });
  process.exit(1);
}

// Errors stay uncaught, because only Node's own report of a syntax error has its line.
process.on("uncaughtExceptionMonitor", (thrown) => send({ problem: `threw ${describeThrown(thrown)}` }));
process.on("beforeExit", () => refuse("awaits something that never happens"));

const loaded = await import(pathToFileURL(path).href);
// CommonJS that was compiled from an ES module has its default export one level further down.
const owner = [loaded.default?.default, loaded.default, loaded].findLast(
  (candidate) => typeof candidate?.choose === "function",
);
if (owner === undefined) refuse("exports no function called choose");
// Node also offers a CommonJS export by name, but a method needs its own object as `this`.
const self = loaded.default?.choose === owner.choose ? loaded.default : owner;
send({ loaded: true });

for await (const line of createInterface({ input: process.stdin })) {
  send({ answer: answerLine(await self.choose(JSON.parse(line))) });
}
// The module may have left timers running.
process.exit(0);
