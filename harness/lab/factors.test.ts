import { expect, test } from "vitest";
import { InputError } from "../errors.js";
import { packetFile } from "../probes/packets.js";
import { EvidenceBuffer } from "../results/evidence.js";
import { checkEffects } from "../trial/effects.js";
import { cpuShareOf } from "./cpu-limit.js";
import { labFactors } from "./factors.js";
import { mtuFactor } from "./impairments.js";
import { readBackFile } from "./read-back.js";
import { discloseKernelTuning, udpReceiveBufferBytes } from "./tuning.js";

const cell = { protocol: "h2", link: "1gbit", rtt: "20ms", tuning: "stock" };
const factor = (wanted) => [...labFactors, mtuFactor].find(({ name }) => name === wanted);

test.each([
  ["receiver-cpu", " 12.5 %", "12.5%"],
  ["sender-cpu", "1600mhz", "1.6GHz"],
  ["receiver-pin", "3+0-1", "0+1+3"],
  ["tcp-cc", "BBR", "bbr"],
])("%s %s is spelt %s", (name, text, level) => {
  const { parse, canonical } = factor(name);
  expect(canonical(parse(text))).toBe(level);
  expect(parse(level)).toEqual(parse(text));
});

test("any text is refused, or has a spelling that reads back the same", () => {
  const pieces = ["0", "1", "5", "64", ".", "-", "+", "%", "GHz", "MHz", "kB", " ", "none", "bbr", ";"];
  let state = 1;
  const piece = () => {
    state = (state * 48271) % 2147483647;
    return pieces[state % pieces.length];
  };
  for (let index = 0; index < 400; index++) {
    const text = Array.from({ length: 1 + (index % 4) }, piece).join("");
    for (const { parse, canonical } of labFactors) {
      let value;
      try {
        value = parse(text);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        continue;
      }
      expect(parse(canonical(value))).toEqual(value);
    }
  }
});

test("only a quota is a share of a core", () => {
  const shares = ["50%", "1.6GHz", "full"].map((level) => cpuShareOf({ "sender-cpu": level }, "sender"));
  expect(shares).toEqual([0.5, undefined, undefined]);
});

const quota = { quotaUs: 2000, periodUs: 4000, periods: 9, throttledPeriods: 9, inside: 4, outside: 0 };
const socket = { receiveBytes: 212_992, sendBytes: 212_992, congestionControl: "cubic" };

test.each([
  [{ "receiver-cpu": "50%" }, { quota: { ...quota, outside: 1 } }, /4 of its 5 processes/],
  [{ "receiver-cpu": "25%" }, { quota }, /2000 µs in every 4000/],
  [{ "receiver-cpu": "1.6GHz" }, { clocks: [{ leastMhz: 1600, mostMhz: 3000 }] }, /and 3000 MHz/],
  [{ "receiver-pin": "none" }, { cpus: [9999] }, /CPU 9999/],
  [{ gro: "off" }, { groMaxBytes: 0 }, /20000 packets on the wire .* as 500$/],
  [{ tso: "off" }, { features: { "tcp-segmentation-offload": true } }, /TSO was not off/],
  [{ "tcp-cc": "bbr" }, { sockets: [socket] }, /sockets used cubic/],
  [{ "tcp-rmem": "100kB" }, { sockets: [socket], tcpMostBytes: 100_000 }, /socket had 212992/],
  [{ "udp-buffer": "64kB", protocol: "h3" }, { sockets: [socket] }, /had 212992 bytes/],
  [{ "udp-buffer": "64kB", protocol: "h3" }, { sockets: [] }, /could not be read back/],
])("%o is objected to when the kernel says otherwise", (levels, reading, objection) => {
  const evidence = new EvidenceBuffer();
  readBackFile.save(evidence, { sender: reading, receiver: reading });
  packetFile.save(evidence, { wire: { packets: 20_000 }, sender: {}, receiver: { IpInReceives: 500 } });
  expect(checkEffects(labFactors, { ...cell, ...levels }, evidence)).toMatch(objection);
});

function cures(levels, cause, kind) {
  return [...labFactors, mtuFactor]
    .filter(({ name }) => name !== "receiver-cores")
    .flatMap(({ name, cures }) =>
      (cures?.({ ...cell, ...levels }, { cause, kind }) ?? []).map((cure) => ({ name, ...cure })),
    );
}

// A BDP of 2.5 MB and a queue of two more make 8 MiB, rounded up.
test.each([
  [{ "tcp-rmem": "64kB" }, "flow-control", "receiver", "net.ipv4.tcp_rmem = 4096 16777216 16777216"],
  [{ "tcp-wmem": "64kB" }, "flow-control", "sender", "net.ipv4.tcp_wmem = 4096 16384 33554432"],
  [{ "udp-buffer": "16kB", protocol: "h3" }, "socket-buffer", "receiver", "net.core.rmem_default"],
  [{ "receiver-cpu": "50%" }, "receiver-cpu", undefined, "CPUQuota="],
  [{ offloads: "off" }, "receiver-cpu", undefined, "gro on"],
  [{ offloads: "off" }, "sender-cpu", undefined, "tso on"],
  [{ offloads: "off", protocol: "h3" }, "sender-cpu", undefined, "tx-udp-segmentation on"],
  [{ "path-mtu": "1400" }, "mtu", undefined, "mtu 1400"],
])("%o limited by %s has one cure, and then no more", (levels, cause, kind, line) => {
  const found = cures(levels, cause, kind);
  expect(found).toMatchObject([{ line: expect.stringContaining(line) }]);
  expect(cures({ ...levels, [found[0].name]: found[0].level }, cause, kind)).toEqual([]);
});

test("TCP's cures are not offered to HTTP/3", () => {
  for (const cause of ["loss", "flow-control"])
    expect(cures({ protocol: "h3" }, cause, "receiver")).toEqual([]);
});

test("chosen buffers and congestion control replace fair tuning's in the disclosure", () => {
  const settings = { ...cell, tuning: "fair", "udp-buffer": "64kB", "tcp-rmem": "1MB", "tcp-cc": "bbr" };
  const { changes, notes } = discloseKernelTuning(settings);
  expect(changes.map(({ line }) => line).join()).not.toMatch(/tcp_rmem|SO_RCVBUF/);
  expect(notes.join()).toMatch(/TCP uses bbr.*tcp_rmem = 4096 1000000 1000000.*SO_RCVBUF of 64000/);
  expect(notes.join()).not.toContain("CUBIC");
  expect(udpReceiveBufferBytes(settings)).toBe(128_000);
});
