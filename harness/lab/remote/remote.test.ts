import { PassThrough } from "node:stream";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { parseFeatures } from "./card.js";
import { wishesOf } from "./card-offloads.js";
import { Channel, SILENCE_LIMIT_MS } from "./channel.js";
import { measureLead } from "./clock.js";
import { realPlacementOf } from "./cores.js";
import { routeCopies } from "./end-settings.js";
import { loginWords, parsePlace } from "./place.js";
import { RemoteHost, Switchboard } from "./remote-host.js";

afterEach(() => vi.useRealTimers());

describe("a host's name", () => {
  it.each([
    ["ssh://lab", ["ssh", "lab"]],
    ["ssh://ada@lab.example:2222/", ["ssh", "-l", "ada", "-p", "2222", "lab.example"]],
    ["ssh://ada@corp@[2001:db8::1]", ["ssh", "-l", "ada@corp", "2001:db8::1"]],
  ])("%s becomes ssh's arguments", (text, words) => {
    expect(loginWords(parsePlace(text))).toEqual(words);
  });

  it.each([
    "ssh://",
    "ssh:lab",
    "ssh://-oProxyCommand=x",
    "ssh://-l@lab",
    "ssh://lab:0",
    "ssh://lab:70000",
    "ssh://a b",
    "ssh://lab/path",
  ])("%s is refused", (text) => expect(() => parsePlace(text)).toThrow("names no host"));

  it("never becomes an option of ssh's", () => {
    const text = fc.string({ unit: fc.constantFrom(..."-a1@:/ ;$[].=") });
    fc.assert(
      fc.property(text, (rest) => {
        let ssh;
        try {
          ({ ssh } = parsePlace(`ssh://${rest}`));
        } catch {
          return;
        }
        expect(`${ssh.host} ${ssh.user}`).toMatch(/^[^-\s;$]\S* [^-\s;]\S*$/);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe("a channel", () => {
  function pair(services) {
    const [there, back] = [new PassThrough(), new PassThrough()];
    const explain = (cause) => new Error(cause);
    return {
      back,
      near: new Channel(back, there, {}, explain),
      far: new Channel(there, back, services, explain),
    };
  }

  it("carries any text and any error, whatever a login script prints before", async () => {
    const { near, back } = pair({
      echo: (text, absent) => [text, absent === undefined],
      fail: () => Promise.reject(new Error("no")),
    });
    back.write("Welcome\nno newline here");
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
        expect(await near.call("echo", `${text}\r\n\u2028`, undefined)).toEqual([`${text}\r\n\u2028`, true]);
      }),
      { seed: 1, numRuns: 50 },
    );
    await expect(near.call("fail")).rejects.toThrow("no");
  });

  it("fails the calls under way and all later ones when its input ends", async () => {
    const { near, back } = pair({ wait: () => new Promise(() => {}) });
    const waiting = near.call("wait");
    back.end();
    await expect(waiting).rejects.toThrow("end");
    await expect(near.call("wait")).rejects.toThrow("end");
  });

  it("lasts while the other side beats, and gives a silent one up", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const { near } = pair({ one: () => 1 });
    const lonely = new Channel(new PassThrough(), new PassThrough(), {}, (cause) => new Error(cause));
    await vi.advanceTimersByTimeAsync(2 * SILENCE_LIMIT_MS);
    expect(await near.call("one")).toBe(1);
    expect((await lonely.closed).message).toBe("silence");
  });
});

it("finds a clock's lead within the error that it states, however lopsided the way", async () => {
  const delayMs = fc.integer({ min: 0, max: 200 });
  const trips = fc.array(fc.tuple(delayMs, delayMs), { minLength: 5, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: -1e9, max: 1e9 }), trips, async (trueLeadMs, delays) => {
      let nowMs = 1e12;
      const left = [...delays];
      const ask = async () => {
        const [thereMs, backMs] = left.shift();
        nowMs += thereMs + backMs;
        return nowMs - backMs + trueLeadMs;
      };
      const { leadMs, errorMs } = await measureLead(ask, () => nowMs);
      expect(errorMs).toBe(Math.min(...delays.map(([a, b]) => a + b)) / 2);
      expect(Math.abs(leadMs - trueLeadMs)).toBeLessThanOrEqual(errorMs);
    }),
    { seed: 1 },
  );
});

describe("a card's offloads", () => {
  const features = parseFeatures(`Features for eth0:
rx-checksumming: on [fixed]
tcp-segmentation-offload: on
\ttx-tcp-segmentation: on
\ttx-tcp-mangleid-segmentation: off
generic-receive-offload: on
rx-gro-hw: on
tx-udp-segmentation: off [requested on]
`);

  it("are read with those that are fixed and those of a group", () => {
    expect(features.get("rx-checksumming")).toEqual({ isOn: true, isFixed: true });
    expect(features.get("tx-tcp-mangleid-segmentation")).toEqual({ isOn: false, isFixed: false });
    expect(features.get("tx-udp-segmentation")).toEqual({ isOn: false, isFixed: false });
  });

  it.each([
    [{}, "receiver", {}],
    [{ tso: "on" }, "sender", { "tx-tcp-segmentation": true }],
    [{ tso: "off" }, "sender", { "tx-tcp-segmentation": false, "tx-tcp-mangleid-segmentation": false }],
    [{ gro: "off" }, "sender", {}],
    [{ gro: "off" }, "receiver", { "generic-receive-offload": true, "rx-gro-hw": false }],
  ])("are switched for %j at the %s by their own names", (settings, end, wanted) => {
    expect(Object.fromEntries(wishesOf(settings, end, features))).toEqual(wanted);
  });
});

it("copies a device's routes without their owner's marks", () => {
  const listing = `default via 192.0.2.1 proto dhcp src 192.0.2.9 metric 100 \n192.0.2.0/24 proto kernel scope link src 192.0.2.9 linkdown \n`;
  expect(routeCopies(listing, "eth0")).toEqual([
    "default via 192.0.2.1 src 192.0.2.9 metric 100 dev eth0",
    "192.0.2.0/24 src 192.0.2.9 dev eth0",
  ]);
});

it("gives a sender all of its own machine, and splits the receiver's", () => {
  const host = (kernel, count) => ({
    whereabouts: { kernel },
    physical: Array.from({ length: count }, (_, cpu) => [cpu]),
  });
  const { on, joined } = realPlacementOf({ "receiver-cores": "3" }, host("a", 2), host("b", 4));
  expect(joined).toMatchObject({ sender: [0, 1], receiver: [1, 2, 3] });
  expect(on.receiver.harness).toEqual([0]);
  expect(realPlacementOf({}, host("a", 4), host("a", 4)).joined).toMatchObject({
    sender: [0, 1],
    receiver: [2, 3],
  });
});

it("has a program's whole log when a reset is over, however soon the host answers", async () => {
  const switchboard = new Switchboard();
  const end = () => {
    switchboard.printed(1, 2, btoa("last words"));
    switchboard.exited(1, 137);
  };
  const channel = { tell: end, call: async (name) => name === "plain" && end() };
  const host = new RemoteHost("sender", channel, switchboard, {});
  const started = host.start({ name: "curl", account: "sender", argv: ["curl"] });
  const logs = [];
  void started.exited.then(() => logs.push(started.log()));
  await host.reset();
  expect(logs).toEqual(["last words"]);
});
