import { describe, expect, it } from "vitest";
import { EvidenceBuffer } from "../results/evidence.js";
import { fakeClient, fakeTrial } from "../trial/plugins.fixture.js";
import { packetProbe } from "./packets.js";

const span = { bodyBytes: 1e6, startMs: 0, durationMs: 100 };

/** `/proc/net` after `n` like transfers, each with 10 pings and 7 packets on the loopback device. */
function procNet(n: number): Record<string, string> {
  return {
    dev: `    lo: 0 ${7 * n} 0 0 0 0 0 0 0 ${7 * n} 0 0 0 0 0 0\n  eth0: 0 0 0 0 0 0 0 0 0 ${60 * n} 0 0 0 0 0 0\n`,
    snmp: [
      `Ip: InReceives\nIp: ${117 * n}\n`,
      `Icmp: InEchos OutEchoReps\nIcmp: ${10 * n} ${10 * n}\n`,
      `Udp: InErrors RcvbufErrors\nUdp: ${3 * n} ${3 * n}\n`,
    ].join(""),
    netstat: `TcpExt: TCPBacklogDrop TCPRcvQDrop\nTcpExt: ${2 * n} 99\n`,
  };
}

describe("the packet probe", () => {
  it("counts the window's own traffic, without earlier trials, pings or loopback", async () => {
    let n = 4;
    const trial = fakeTrial({
      lab: {
        // A ping's frame is 14 + 20 + 8 + 16 bytes.
        wireCounters: async () => ({ packets: 1010 * n, bytes: (1000 * 1500 + 10 * 58) * n, drops: n }),
        queueDrops: async () => 20,
      },
      receiver: { readNetworkCounters: async (name) => procNet(n)[name] ?? "" },
      sender: { readNetworkCounters: async (name) => procNet(1000 * n)[name] ?? "" },
    });
    const watch = await packetProbe.watch(trial, fakeClient("tool"));
    await watch.open();
    n++;
    await watch.close();
    expect(packetProbe.read(trial.evidence, span)?.values).toEqual({
      wireMbps: 120,
      wirePackets: 1000,
      meanPacketBytes: 1500,
      stackPackets: 100,
      ackPackets: 50,
      socketDrops: 5,
      linkDrops: 21,
    });
  });

  it("reads nothing, rather than zeros, without its evidence", () => {
    expect(packetProbe.read(new EvidenceBuffer(), span)).toBeUndefined();
  });
});
