import { expect, it } from "vitest";
import { EvidenceBuffer } from "../results/evidence.js";
import { SERVER_LOG } from "../trial/server.js";
import { aesFactor, aesFiles } from "./aes.js";
import { cipherFactor, tlsFactor } from "./tls-factors.js";

function logOf(...entries: object[]): EvidenceBuffer {
  const evidence = new EvidenceBuffer();
  for (const entry of entries) evidence.add(SERVER_LOG, `${JSON.stringify(entry)}\n`);
  return evidence;
}

it.each([
  [["TLS_AES_256_GCM_SHA384"], true],
  [["ECDHE-RSA-AES256-GCM-SHA384", ""], true],
  [["TLS_AES_256_GCM_SHA384", "TLS_AES_128_GCM_SHA256"], false],
  [[], false],
])("judges aes256 on the logged ciphers %j: %s", (ciphers, holds) => {
  const evidence = logOf(...ciphers.map((cipher) => ({ cipher })));
  expect(cipherFactor.effect?.({ cipher: "aes256" }, evidence)?.holds).toBe(holds);
});

it("holds TLS to its version, and has no TLS 1.2 for QUIC", () => {
  expect(tlsFactor.effect?.({ tls: "1.2" }, logOf({ tls: "TLSv1.3" }))?.holds).toBe(false);
  expect(tlsFactor.unsupported?.({ tls: "1.2", protocol: "h3" })).toBe("QUIC needs TLS 1.3");
  expect(tlsFactor.unsupported?.({ tls: "1.2", protocol: "h2" })).toBeUndefined();
});

it.each([
  [false, "0x3a3a:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256", true],
  [false, "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256", false],
  [true, "TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256", false],
  [false, "", false],
])("judges aes off where the sender has AES: %s, and BoringSSL offers %s", (hasAes, offered, holds) => {
  const evidence = logOf({ offered });
  aesFiles.sender.save(evidence, { library: "OpenSSL", hasAes });
  aesFiles.receiver.save(evidence, { library: "BoringSSL" });
  expect(aesFactor.effect?.({ aes: "off" }, evidence)?.holds).toBe(holds);
});

it.each([
  [{}, []],
  [{ aes: "off" }, ["chacha20"]],
  [{ aes: "off", cipher: "chacha20" }, []],
  [{ cipher: "chacha20" }, ["aes128"]],
])("offers a busy core with %j the ciphers %j", (settings, levels) => {
  const cures = cipherFactor.cures?.(settings, { cause: "sender-cpu", reason: "", figures: {}, next: "" });
  expect(cures?.map(({ level }) => level)).toEqual(levels);
});
