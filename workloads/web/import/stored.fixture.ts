import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import { decodeBody } from "../mirror/coding.js";
import { contentEncodingOf } from "../mirror/normal-form.js";
import { bodyPath, readMirror } from "../mirror/store.js";

/** What an import wrote, read back, with decoded bodies. */
export function storedBy(write: (into: string) => unknown) {
  const into = join(scratchFolder(), "mirror");
  write(into);
  const stored = readMirror(into);
  const objects = stored.mirror.objects.map((object) => {
    const raw = object.body ? readFileSync(bodyPath(stored, object.body)) : Buffer.alloc(0);
    const content = Buffer.from(decodeBody(raw, contentEncodingOf(object.headers)));
    return { ...object, content, text: content.toString(), header: Object.fromEntries(object.headers) };
  });
  return { ...stored.mirror, objects, at: (url: string) => objects.find((object) => object.url === url) };
}

export function refusalOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof InputError) return [error.message, ...error.hints].join("\n");
    throw error;
  }
  return "accepted";
}
