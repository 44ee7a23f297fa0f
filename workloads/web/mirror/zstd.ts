import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

type Zstd = Pick<typeof import("@bokuweb/zstd-wasm"), "compress" | "decompress">;

const FIRST_GUESS_BYTES = 2 ** 22;
const LAST_GUESS_BYTES = 2 ** 28;

let loaded: Zstd | undefined;

/** The library's own `init` is asynchronous. Emscripten's `instantiateWasm` hook need not be. */
function library(): Zstd {
  if (loaded) return loaded;
  const require = createRequire(import.meta.url);
  const main = require.resolve("@bokuweb/zstd-wasm");
  const { Module } = require(join(dirname(main), "module.js"));
  const wasm = new WebAssembly.Module(readFileSync(join(dirname(main), "zstd.wasm")));
  Module.instantiateWasm = (imports: WebAssembly.Imports, receive: (made: WebAssembly.Instance) => unknown) =>
    receive(new WebAssembly.Instance(wasm, imports));
  Module.init();
  loaded = require(main) as Zstd;
  return loaded;
}

export function compressZstd(bytes: Uint8Array, level: number): Uint8Array {
  return library().compress(bytes, level);
}

/** A streamed frame does not state its size, and the library needs the room in advance. */
export function decompressZstd(bytes: Uint8Array): Uint8Array {
  for (let defaultHeapSize = FIRST_GUESS_BYTES; ; defaultHeapSize *= 4) {
    try {
      return library().decompress(bytes, { defaultHeapSize });
    } catch {
      if (defaultHeapSize >= LAST_GUESS_BYTES) throw new Error("the zstd data is damaged or too large");
    }
  }
}
