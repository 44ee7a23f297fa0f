import { createSocket } from "node:dgram";
import { once } from "node:events";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { InputError } from "../errors.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { urlOf } from "./directions.js";
import { namesOf, parseAddress, parseName, parsePort, requireFreePort } from "./sockets.js";

it.each([
  [parsePort, "0"],
  [parsePort, "65536"],
  [parsePort, "44 3"],
  [parseAddress, "localhost"],
  [parseAddress, "fe80::1%eth0"],
  [parseName, "a.test;include"],
  [parseName, "10.1"],
  [parseName, ""],
])("%o refuses %j, and quotes it", (parse, text) => {
  expect(refusalOf(() => parse(text))).toContain(`"${text}"`);
});

it("takes only names that a URL and a certificate can hold", () => {
  const texts = fc.oneof(
    fc.string(),
    fc.domain(),
    fc.ipV4(),
    fc.ipV6(),
    fc.stringMatching(/^[\da-fx.]{1,8}$/),
  );
  const property = fc.property(texts, (text) => {
    try {
      expect(urlOf(parseName(text), 8443)).toMatch(/^https:\/\/[\w.:[\]-]+:8443\/$/);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it("puts a real card's address before a bridge's and the loopback's", () => {
  const interfaces = {
    lo: [{ address: "127.0.0.1" }, { address: "::1" }],
    docker0: [{ address: "192.0.2.1" }],
    wlan0: [{ address: "198.51.100.7" }, { address: "fe80::1" }],
  };
  expect(namesOf("0.0.0.0", interfaces).slice(0, 3)).toEqual(["198.51.100.7", "192.0.2.1", "127.0.0.1"]);
  expect(namesOf("192.0.2.1", interfaces)).toEqual(["192.0.2.1"]);
});

it("refuses a port that is taken for UDP alone", async () => {
  const socket = createSocket("udp4");
  onTestFinished(() => void socket.close());
  await once(socket.bind(0, "127.0.0.1"), "listening");
  await expect(requireFreePort("127.0.0.1", socket.address().port)).rejects.toThrow(/another program has it/);
});
