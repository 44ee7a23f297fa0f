import fc from "fast-check";
import { expect, it } from "vitest";
import { parseCount } from "./counting.js";
import { parseFolded, StackFolder } from "./folding.js";

function folded(text: string, pids: number[]): string {
  const folder = new StackFolder();
  for (const line of text.split("\n")) folder.add(line);
  return folder.textOf(pids);
}

const ENCRYPTING = `nginx    6741 
\t    7faad7342695 [unknown] (/usr/lib/x86_64-linux-gnu/libcrypto.so.3)
\t    7faad7342e9c [unknown] (/usr/lib/x86_64-linux-gnu/libcrypto.so.3)
\t    7faad723ed4b EVP_EncryptUpdate (/usr/lib/x86_64-linux-gnu/libcrypto.so.3)
\t    563de5664512 ngx_quic_crypto_common.isra.0 (/opt/nginx/sbin/nginx)

`;
const OTHERS = `napi/q3a6be4-46    6404 
\tffffffff81e0a1b2 veth_poll ([kernel.kallsyms])

Web Content 2    7000 
\t    7f0000000010 [unknown] (/tmp/perf-7000.map)
\t    7f0000000020 operator new[](unsigned long) (/a folder/app (deleted))
\t    7f0000000030 [unknown] (/a folder/app)

a;b    7001 
`;

it("counts equal stacks, outermost frame first, with a library for frames that have no symbol", () => {
  expect(folded(ENCRYPTING + OTHERS + ENCRYPTING, [6741, 6741])).toBe(
    "nginx;ngx_quic_crypto_common;EVP_EncryptUpdate;[libcrypto.so] 2\n",
  );
});

it("keeps no path, process id or device name, and no separator within a name", () => {
  expect(parseFolded(folded(ENCRYPTING + OTHERS, [6404, 7000, 7001]))).toEqual([
    [["Web Content 2", "[app]", "operator new[]", "[generated code]"], 1],
    [["a:b", "[unknown]"], 1],
    [["napi", "veth_poll"], 1],
  ]);
});

it("loses no sample, whatever threads and functions are called", () => {
  const sample = fc.tuple(
    fc.string({ minLength: 1, maxLength: 15 }),
    fc.array(fc.string(), { maxLength: 4 }),
  );
  const property = fc.property(fc.array(sample, { maxLength: 20 }), (samples) => {
    const script = samples.map(
      ([thread, names]) => `${thread} 1 \n${names.map((name) => `\t 1f ${name} (/lib)\n`).join("")}\n`,
    );
    const stacks = parseFolded(folded(script.join(""), [1]));
    expect(stacks.reduce((sum, [, count]) => sum + count, 0)).toBe(samples.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("refuses folded text that was cut within a stack", () => {
  expect(() => parseFolded("a;b 1\na;c")).toThrow("no count");
});

it("reads perf's counts, and takes no unsupported event for zero", () => {
  expect(parseCount("27192,,raw_syscalls:sys_enter,731559200,100.00,,")).toBe(27192);
  expect(parseCount("<not counted>,,raw_syscalls:sys_enter,0,100.00,,")).toBe(0);
  expect(() => parseCount("<not supported>,,net:netif_receive_skb,0,100.00,,")).toThrow("not supported");
});
