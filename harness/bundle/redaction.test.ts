import { expect, it } from "vitest";
import { redactedFile, redactorOf } from "./redaction.js";

const redact = redactorOf({
  paths: [
    ["/home/alice", "$HOME"],
    ["/home/alice/my runs/a(1)", "$RUN"],
    ["/root", "$HOME"],
    ["/tmp", "$TMPDIR"],
  ],
  names: [
    ["alice", "USER"],
    ["max", "USER"],
    ["vm", "HOST"],
    ["vm.example.org", "HOST"],
  ],
});

it.each([
  ["see /home/alice/my runs/a(1)/raw and /home/alice/x", "see $RUN/raw and $HOME/x"],
  ["at file:///home/alice/my%20runs/a(1)/rule.js:3", "at file://$RUN/rule.js:3"],
  ["/root/x, but /proc/1/root/x and /rooted", "$HOME/x, but /proc/1/root/x and /rooted"],
  ["/home/bob/x, but https://a.test/home/news/x", "$HOME/x, but https://a.test/home/news/x"],
  ["Alice@vm.example.org, vm: alice_walk.csv", "USER@HOST, HOST: USER_walk.csv"],
  ["malice in vm_area of kvm at /tmp/x", "malice in vm_area of kvm at /tmp/x"],
])("turns %s into %s", (text, expected) => {
  expect(redact(text)).toBe(expected);
});

it("leaves a name that points to nobody, or that the study needs", () => {
  const names = [
    ["root", "USER"],
    ["rb", "USER"],
    ["server", "HOST"],
  ] as const;
  const text = "root /content; the server ran rb";
  expect(redactorOf({ paths: [], names }, ["rb"])(text)).toBe(text);
});

it("keeps JSON valid with its keys and numbers, and still redacts a torn line", () => {
  const line = JSON.stringify({ max: 0.1 + 0.2, "/root/x": ['said "max"\nalice'] });
  const [first = "", torn] = redactedFile("a.jsonl", `${line}\n{"path":"/home/alice/`, redact).split("\n");
  expect(JSON.parse(first)).toEqual({ max: 0.1 + 0.2, "$HOME/x": ['said "USER"\nUSER'] });
  expect(torn).toBe('{"path":"$HOME/');
});
