import { type Deferred, deferred } from "../../../harness/deferred.js";
import { describeExit, type Process } from "../../../harness/process.js";
import { quoted } from "../../../harness/study/quoted.js";
import { hostMessageIn } from "./host-message.js";

const MOST_LINE_CHARACTERS = 1024 * 1024;

/** Unlike readline, holds only so much of a line that never ends. */
function onLines(started: Process, take: (line: string) => void): void {
  let unfinished = "";
  started.stdout.setEncoding("utf8").on("data", (text: string) => {
    const lines = (unfinished + text).split("\n");
    unfinished = (lines.pop() ?? "").slice(0, MOST_LINE_CHARACTERS);
    for (const line of lines) take(line);
  });
  started.stdout.on("end", () => take(unfinished));
}

/**
 * Gives a function that waits for a rule's next reply; a module's first, which is empty, says that it is loaded.
 * Once the rule has failed it always rejects, with a message that continues "it ...".
 */
export function replyReader(started: Process, isHosted: boolean): () => Promise<string> {
  let awaited: Deferred<string> | undefined;
  let failure: Error | undefined;

  const fail = (problem: string): void => {
    failure ??= new Error(problem);
    awaited?.reject(failure);
  };
  const reply = (line: string): void => {
    // Taken for the next answer, it would put every later one a chunk behind.
    if (awaited === undefined) {
      fail(`printed ${quoted(line)} unasked; print one line per situation, and anything else to stderr`);
    }
    awaited?.resolve(line);
    awaited = undefined;
  };

  onLines(started, (line) => {
    if (failure !== undefined || line.trim() === "") return;
    if (!isHosted) return reply(line.trim());
    const message = hostMessageIn(line);
    if (message === undefined) return;
    if ("problem" in message) fail(message.problem);
    else reply("answer" in message ? message.answer : "");
  });
  void started.exited.then((status) => fail(describeExit("", status, started.log()).trimStart()));

  return () => {
    if (failure !== undefined) return Promise.reject(failure);
    awaited = deferred();
    return awaited.promise;
  };
}
