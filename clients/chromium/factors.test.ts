import { expect, it } from "vitest";
import { EvidenceBuffer } from "../../harness/results/evidence.js";
import { ackFlags, ackOptionsFactor } from "./ack-options.js";
import { commandLinesFile } from "./command-lines.js";
import { extraFlags, flagFamily, withListsJoined } from "./extra-flags.js";
import { batchedReadsFactor, readFlags, udpGroFactor } from "./udp-gro.js";

const cell = { client: "chromium", protocol: "h3" };

it("gives each list once, with the items of every factor, and other text as it is", () => {
  const settings = {
    "chromium.udpGro": "off",
    "chromium.batchedReads": "on",
    "chromium.ackOptions": "AKDU+AKD3",
    "chromium.flag.enable-features": "A,B:x/1",
    "chromium.flag.quic-connection-options": "AKDU,5RTO",
    "chromium.flag.user-agent": "a $(b), c",
    "chromium.flag.bare": "set",
    "chromium.flag.absent": "unset",
  };
  expect(withListsJoined([readFlags, ackFlags, extraFlags].flatMap((flags) => flags(settings)))).toEqual([
    "--enable-features=QuicUseReadMultiple,A,B:x/1",
    "--disable-features=EnableUdpGro",
    "--quic-connection-options=AKDU,AKD3,5RTO",
    "--user-agent=a $(b), c",
    "--bare",
  ]);
});

it.each([
  ["user-data-dir", "/x", /the lab has to set/],
  ["--mute-audio", "set", /chromium\.flag\.mute-audio/],
  ["enable-features", "set", /needs a list/],
])("refuses the flag %s at %s", (name, level, message) => {
  expect(() => flagFamily.factor(`chromium.flag.${name}`).check?.(level)).toThrow(message);
});

it.each([
  ["--enable-features=A,QuicUseReadMultiple<Trial", true],
  ["--enable-features=QuicUseReadMultiple --disable-features=QuicUseReadMultiple", false],
  ["--enable-features=QuicUseReadMultipleToo", false],
])("judges batched reads in a network process with %s: %s", (network, holds) => {
  const evidence = new EvidenceBuffer();
  commandLinesFile.save(evidence, { browser: "", network });
  expect(batchedReadsFactor.effect?.({ ...cell, "chromium.batchedReads": "on" }, evidence)?.holds).toBe(
    holds,
  );
});

it.each([
  [{}, ["chromium.udpGro", "chromium.batchedReads", "chromium.ackOptions"]],
  [{ "chromium.udpGro": "on" }, ["chromium.ackOptions"]],
  [{ "chromium.batchedReads": "off", "chromium.ackOptions": "AKDU" }, ["chromium.batchedReads"]],
  [{ protocol: "h2" }, []],
])("offers a busy receiver with %j the cures %j", (levels, names) => {
  const busy = { cause: "receiver-cpu", reason: "", figures: {}, next: "" } as const;
  const offering = [udpGroFactor, batchedReadsFactor, ackOptionsFactor].filter(
    ({ cures }) => cures?.({ ...cell, ...levels }, busy).length,
  );
  expect(offering.map(({ name }) => name)).toEqual(names);
});
