import { expect, test } from "vitest";
import { isStuck, parseConnections } from "./tcp-window.js";

test("a figure that ss leaves out is 0", () => {
  const output = [
    "ESTAB 0 0 10.0.0.1:443 10.0.0.2:40000",
    "\t cubic cwnd:90 busy:900ms rwnd_limited:720ms(80.0%) snd_wnd:65536 rcv_wnd:1024",
    "ESTAB 0 0 10.0.0.1:443 10.0.0.2:40002",
    "\t skmem:(r0,rb131072,t0,tb87040,f0,w0,o0,bl0,d0) cubic cwnd:10 bytes_sent:1500",
  ].join("\n");
  expect(parseConnections(output)).toEqual([
    { waitedMs: 720, windowBytes: 65_536, sentBytes: 0, sendBufferBytes: 0 },
    { waitedMs: 0, windowBytes: 0, sentBytes: 1500, sendBufferBytes: 87_040 },
  ]);
});

test.each([
  ["a small window for most of the transfer", true, 501, 6e5, 1, 1000],
  ["a small window for half of it", false, 500, 6e5, 1, 1000],
  ["the waits of slow start", false, 400, 6e5, 1, 500],
  ["a client too busy to read", false, 900, 0, 1, 1000],
  ["two windows that fill the link together", false, 900, 6e5, 2, 1000],
])("%s counts as stuck: %s", (_, stuck, waitedMs, windowBytes, length, durationMs) => {
  const connections = Array.from({ length }, () => ({ waitedMs, windowBytes }));
  expect(isStuck({ rttMs: 20, bdpBytes: 1e6, connections }, durationMs)).toBe(stuck);
});
