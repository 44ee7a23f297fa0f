import { createCipheriv, createHmac } from "node:crypto";

/** One QUIC download, by RFC 9000 and 9001: every millisecond a burst, and the ACK of an earlier one. */
export const SYNTHETIC = { burstPackets: 10, packetBytes: 1450, packetRttMs: 20.5 } as const;

type End = "client" | "server";

const INITIAL_SALT = Buffer.from("38762cf7f55934b34d179ae6a4c80cadccbb7f0a", "hex");
const CLIENT_RANDOM = Buffer.alloc(32, 1);
const SECRETS = { client: Buffer.alloc(32, 2), server: Buffer.alloc(32, 3) };
const IDS = { client: Buffer.alloc(8, 4), server: Buffer.alloc(8, 5) };
const PEER = { client: "server", server: "client" } as const;
const TAG_BYTES = 16;
const NUMBER_BYTES = 4;

export const SYNTHETIC_KEYS = (["client", "server"] as const)
  .map(
    (end) =>
      `${end.toUpperCase()}_TRAFFIC_SECRET_0 ${CLIENT_RANDOM.toString("hex")} ${SECRETS[end].toString("hex")}\n`,
  )
  .join("");

function hex(text: string): Buffer {
  return Buffer.from(text.replaceAll(" ", ""), "hex");
}

function expand(secret: Buffer, label: string, bytes: number): Buffer {
  const info = [Buffer.of(0, bytes, label.length + 6), Buffer.from(`tls13 ${label}`), Buffer.of(0, 1)];
  return createHmac("sha256", secret).update(Buffer.concat(info)).digest().subarray(0, bytes);
}

/** Gives a function that numbers and protects one end's packets. A header ends in room for the number. */
function sealer(secret: Buffer): (header: Buffer, frames: Buffer) => Buffer[] {
  const [key, iv] = [expand(secret, "quic key", 16), expand(secret, "quic iv", 12)];
  const masker = createCipheriv("aes-128-ecb", expand(secret, "quic hp", 16), null);
  const nonce = Buffer.from(iv);
  let number = 0;
  return (template, frames) => {
    const header = Buffer.from(template);
    const at = header.length - NUMBER_BYTES;
    header.writeInt32BE(number, at);
    nonce.writeInt32BE(iv.readInt32BE(8) ^ number, 8);
    const cipher = createCipheriv("aes-128-gcm", key, nonce).setAAD(header);
    const body = cipher.update(frames);
    cipher.final();
    const mask = masker.update(body.subarray(0, 16));
    const first = header.readUInt8(0);
    header.writeUInt8(first ^ (mask.readUInt8(0) & (first & 0x80 ? 0x0f : 0x1f)), 0);
    header.writeInt32BE(number++ ^ mask.readInt32BE(1), at);
    return [header, body, cipher.getAuthTag()];
  };
}

/** A pcap record's header, then IPv4's and UDP's. */
const ENVELOPES = {
  client: hex(`${"00".repeat(16)} 45000000 00000000 40110000 c0000201 c0000202 c35001bb 00000000`),
  server: hex(`${"00".repeat(16)} 45000000 00000000 40110000 c0000202 c0000201 01bbc350 00000000`),
};

function record(from: End, timeUs: number, packet: readonly Buffer[]): Buffer[] {
  const ipBytes = packet.reduce((total, part) => total + part.length, 28);
  const envelope = Buffer.from(ENVELOPES[from]);
  for (const [index, word] of [Math.floor(timeUs / 1e6), timeUs % 1e6, ipBytes, ipBytes].entries())
    envelope.writeUInt32BE(word, 4 * index);
  envelope.writeUInt16BE(ipBytes, 18);
  envelope.writeUInt16BE(ipBytes - 20, 40);
  return [envelope, ...packet];
}

/** A hello for TLS 1.3 with AES-128-GCM, padded to 1,200 bytes. */
function initial(from: End): Buffer[] {
  const hello =
    from === "client"
      ? [hex("01 000032 0303"), CLIENT_RANDOM, hex("00 0002 1301 0100 0007 002b0003020304")]
      : [hex("02 00002e 0303"), Buffer.alloc(32, 6), hex("00 1301 00 0006 002b00020304")];
  const message = Buffer.concat(hello);
  const frames = Buffer.concat([Buffer.of(6, 0, message.length), message], 1200 - NUMBER_BYTES - TAG_BYTES);
  const header = [hex("c3 00000001 08"), IDS[PEER[from]], hex("08"), IDS[from], hex("00 44b0 00000000")];
  const secret = expand(createHmac("sha256", INITIAL_SALT).update(IDS.server).digest(), `${from} in`, 32);
  return record(from, from === "client" ? 0 : 1000, sealer(secret)(Buffer.concat(header), frames));
}

function writeVarint(into: Buffer, at: number, value: number): void {
  into.writeUInt16BE(0xc000, at);
  into.writeUIntBE(value, at + 2, 6);
}

/** The file, in pieces. Every packet is acknowledged, and none is sent twice. */
export function* syntheticCapture(burstCount: number): Generator<Buffer> {
  const { burstPackets, packetBytes, packetRttMs } = SYNTHETIC;
  const shortHeader = (to: End): Buffer => Buffer.concat([hex("43"), IDS[to], Buffer.alloc(NUMBER_BYTES)]);
  const [toClient, toServer] = [shortHeader("client"), shortHeader("server")];
  const [sealData, sealAck] = [sealer(SECRETS.server), sealer(SECRETS.client)];
  const stream = Buffer.concat([hex("0c 00")], packetBytes - toClient.length - TAG_BYTES);
  const ack = Buffer.concat([hex("02")], 19);
  const lag = Math.floor(packetRttMs);
  let parts = [
    hex("a1b2c3d4 00020004 00000000 00000000 00040000 00000065"),
    ...initial("client"),
    ...initial("server"),
  ];
  for (let burst = 0; burst < burstCount + lag; burst++) {
    const timeUs = 2000 + burst * 1000;
    for (let index = 0; index < burstPackets && burst < burstCount; index++) {
      writeVarint(stream, 2, (burst * burstPackets + index) * (stream.length - 10));
      parts.push(...record("server", timeUs, sealData(toClient, stream)));
    }
    if (burst >= lag) {
      for (const at of [1, 11]) writeVarint(ack, at, (burst - lag + 1) * burstPackets - 1);
      parts.push(...record("client", timeUs + (packetRttMs - lag) * 1000, sealAck(toServer, ack)));
    }
    if (parts.length < 400) continue;
    yield Buffer.concat(parts);
    parts = [];
  }
  yield Buffer.concat(parts);
}
