import { constants } from "node:os";
import { Duplex } from "node:stream";
import { expect, it } from "vitest";
import { outputOf } from "../../process.js";
import { Agent } from "./agent.js";
import { encodeFrame, type Frame, frameDecoder, KIND } from "./frames.js";

const PROGRAM = { root: "/tree", user: 1000, env: { A: "b=c" }, argv: ["echo", "", "two words"] };

function connected(): {
  agent: Agent;
  port: Duplex;
  sent: Frame[];
  answer: (...frame: [number, number, string]) => void;
} {
  const sent: Frame[] = [];
  const decode = frameDecoder();
  const port = new Duplex({
    read() {},
    write: (piece: Buffer, _encoding, done) => done(void sent.push(...decode(piece))),
  });
  const answer = (id: number, kind: number, text: string): void =>
    void port.push(encodeFrame({ id, kind, payload: Buffer.from(text) }));
  return { agent: new Agent(port), port, sent, answer };
}

it("keeps each argument as it is, an empty one too", () => {
  const { agent, sent } = connected();
  agent.start(PROGRAM);
  expect(sent[0]?.payload.toString().split("\0")).toEqual([
    "/tree",
    "1000",
    "A=b=c",
    "",
    "echo",
    "",
    "two words",
    "",
  ]);
  expect(() => agent.start({ ...PROGRAM, argv: ["a\0b"] })).toThrow("zero byte");
});

it("gives each program its own output and status", async () => {
  const { agent, answer } = connected();
  const [first, second] = [outputOf("first", agent.start(PROGRAM)), outputOf("second", agent.start(PROGRAM))];
  answer(1, KIND.stdout, "one");
  answer(2, KIND.stderr, "it broke");
  answer(1, KIND.stdout, " more");
  answer(2, KIND.exit, "\x03");
  answer(1, KIND.exit, "\0");
  await Promise.all([
    expect(first).resolves.toBe("one more"),
    expect(second).rejects.toThrow("second ended with status 3: it broke"),
  ]);
});

it("tells a missing file from one that cannot be read", async () => {
  const { agent, answer } = connected();
  const missing = agent.read("/a");
  answer(1, KIND.exit, String.fromCharCode(constants.errno.ENOENT));
  expect(await missing).toBeUndefined();
  const folder = agent.read("/b");
  answer(2, KIND.stderr, "Is a directory");
  answer(2, KIND.exit, String.fromCharCode(constants.errno.EISDIR));
  await expect(folder).rejects.toThrow("/b cannot be read: Is a directory");
});

it("leaves nobody waiting once the guest is gone", async () => {
  const { agent, port } = connected();
  const running = agent.start(PROGRAM);
  port.destroy();
  expect(await running.exited).toBe(128 + 9);
  await expect(agent.read("/a")).rejects.toThrow("the guest is gone");
  await agent.killAll();
});
