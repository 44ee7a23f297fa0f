import { expect, it } from "vitest";
import { EvidenceBuffer } from "../results/evidence.js";
import { packetFile } from "./packets.js";
import { trainsEffect } from "./udp-trains.js";

it.each([
  [4000, 400, 0, true, true],
  [4000, 400, 0, false, false],
  [4000, 4000, 0, false, true],
  [4000, 4000, 0, true, undefined],
  [100, 10, 0, false, undefined],
  [4000, 400, 3000, false, undefined],
])("judges %i packets handled as %i, %i of TCP, with trains %s: %s", (packets, handled, tcp, isOn, holds) => {
  const evidence = new EvidenceBuffer();
  packetFile.save(evidence, {
    wire: { packets, bytes: 0, drops: 0 },
    queueDrops: 0,
    sender: { IpOutRequests: handled, TcpOutSegs: tcp },
    receiver: { IpInReceives: handled, IpExtInNoECTPkts: packets },
  });
  expect(trainsEffect(evidence, "sender", isOn)?.holds).toBe(holds);
  expect(trainsEffect(evidence, "receiver", isOn)?.holds).toBe(holds);
});
