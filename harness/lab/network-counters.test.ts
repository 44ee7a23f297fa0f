import { describe, expect, it } from "vitest";
import { deviceCounters, protocolCounters } from "./network-counters.js";

describe("the kernel's network counters", () => {
  it("are read by column, also where a large number touches the device's name", () => {
    const text = [
      "Inter-|   Receive                                                |  Transmit",
      " face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets errs drop fifo colls carrier compressed",
      "    lo:       1       2    3    4    5     6          7         8        9      10   11   12   13    14      15         16",
      "to-b.1:12345678901 22 0 0 0 0 0 0 98765432109 30 0 32 0 0 0 0",
      "",
    ].join("\n");
    expect(deviceCounters(text)).toEqual({
      lo: {
        receivedBytes: 1,
        receivedPackets: 2,
        receiveDrops: 4,
        sentBytes: 9,
        sentPackets: 10,
        sendDrops: 12,
      },
      "to-b.1": {
        receivedBytes: 12345678901,
        receivedPackets: 22,
        receiveDrops: 0,
        sentBytes: 98765432109,
        sentPackets: 30,
        sendDrops: 32,
      },
    });
  });

  it("keep apart protocols whose names begin alike, and join a table that comes in pieces", () => {
    const text = [
      "IcmpMsg: InType8\nIcmpMsg: 5\nIcmpMsg: OutType0\nIcmpMsg: 6\n",
      "Tcp: MaxConn InSegs\nTcp: -1 7\n",
      "Udp: InErrors\nUdp: 8\nUdpLite: InErrors\nUdpLite: 9\n",
    ].join("");
    expect(protocolCounters(text)).toEqual({
      IcmpMsgInType8: 5,
      IcmpMsgOutType0: 6,
      TcpMaxConn: -1,
      TcpInSegs: 7,
      UdpInErrors: 8,
      UdpLiteInErrors: 9,
    });
  });
});
