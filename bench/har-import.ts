import { createCipheriv } from "node:crypto";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { type Benchmark, QUICGAP, timed, under } from "./figure.js";

const HAR_BYTES = 200e6;
const PAGE = "https://www.site.test/";
const WORDS = "function return const this value index length props state element render null if for".split(
  " ",
);

type Noise = (bytes: number) => Buffer;

/** Like minified code, it shrinks to between a third and a quarter. */
function script(noise: Noise, bytes: number): string {
  const pieces: string[] = [];
  for (const byte of noise(Math.ceil(bytes / 5))) {
    pieces.push(byte < 160 ? `${WORDS[byte % WORDS.length]} ` : `${byte.toString(36)}${'(".;'[byte % 4]}`);
  }
  return pieces.join("");
}

function entry(
  url: string,
  mimeType: string,
  content: object,
  headers: Record<string, string | number>,
): string {
  const all = { "content-type": mimeType, "cache-control": "max-age=3600", ...headers };
  return JSON.stringify({
    startedDateTime: "2025-01-01T00:00:00.000Z",
    request: { method: "GET", url, headers: [] },
    response: {
      status: 200,
      headers: Object.entries(all).map(([name, value]) => ({ name, value: String(value) })),
      content: { mimeType, ...content },
    },
  });
}

/** Half are images, a quarter gzip and a quarter brotli, each of 2 to 500 kB. */
function object(noise: Noise, index: number): string {
  const bytes = Math.round(2000 * 250 ** (noise(1).readUInt8() / 255));
  const url = `https://cdn${index % 7}.site.test/${index}`;
  if (index % 2 === 0) {
    return entry(
      url,
      "image/jpeg",
      { size: bytes, encoding: "base64", text: noise(bytes).toString("base64") },
      {},
    );
  }
  const text = script(noise, bytes);
  const isGzip = index % 4 === 1;
  // Sites compress with brotli ahead of time, at its slowest level. A tenth less stands in for that.
  const wireBytes = isGzip
    ? gzipSync(text).length
    : Math.round(0.9 * brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }).length);
  const headers = { "content-encoding": isGzip ? "gzip" : "br", "content-length": wireBytes };
  return entry(url, "text/javascript", { size: text.length, text }, headers);
}

function writeSyntheticHar(path: string): void {
  const cipher = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
  const noise: Noise = (bytes) => cipher.update(Buffer.alloc(bytes));
  appendFileSync(
    path,
    `{"log":{"version":"1.2","entries":[${entry(PAGE, "text/html", { text: "<p>Hello" }, {})}`,
  );
  for (let index = 0; statSync(path).size < HAR_BYTES; index++)
    appendFileSync(path, `,\n${object(noise, index)}`);
  appendFileSync(path, "]}}");
}

export const harImport: Benchmark = async (folder) => {
  const [har, peak] = [join(folder, "large.har"), join(folder, "peak")];
  writeSyntheticHar(har);
  const notePeak = `import fs from "node:fs";
    process.on("exit", () => fs.writeFileSync(process.env.PEAK, String(process.resourceUsage().maxRSS)));`;
  const seconds = await timed(
    [
      process.execPath,
      "--import",
      `data:text/javascript,${encodeURIComponent(notePeak)}`,
      QUICGAP,
      "site",
      "add",
      har,
    ],
    { env: { ...process.env, PEAK: peak, XDG_DATA_HOME: folder } },
  );
  const what = `import of a synthetic ${HAR_BYTES / 1e6} MB HAR`;
  return [
    under(what, seconds, 20, "s"),
    under(`${what}, peak memory`, (Number(readFileSync(peak, "utf8")) * 1024) / 1e6, 1000, "MB"),
  ];
};
