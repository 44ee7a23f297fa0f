import { existsSync, lstatSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../../../harness/errors.js";
import { readFailureOf } from "../../../harness/saved-file.js";
import { BODIES_FOLDER, BODY_NAME, MIRROR_FILE } from "./layout.js";
import { MIRROR_FORMAT_VERSION, type StoredMirror } from "./mirror.js";
import { shortened } from "./notes.js";
import { mirrorSchema } from "./schema.js";

export { type AddedResponse, MirrorBuilder } from "./builder.js";

function damage(folder: string, seen: string): InputError {
  return new InputError(
    `the mirror in ${folder} is damaged`,
    seen,
    "Copy it again, or make it again with `quicgap site add`.",
  );
}

/** Says nothing of its health: `readMirror` does. */
export function isMirror(folder: string): boolean {
  return existsSync(join(folder, MIRROR_FILE));
}

export function bodyPath(stored: StoredMirror, body: string): string {
  if (!BODY_NAME.test(body)) throw damage(stored.folder, `"${shortened(body)}" is not a bare SHA-256.`);
  return join(stored.folder, BODIES_FOLDER, body);
}

function readJson(folder: string): unknown {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(join(folder, MIRROR_FILE)));
  } catch (error) {
    throw new InputError(`cannot read ${join(folder, MIRROR_FILE)}: ${readFailureOf(error)}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw damage(folder, `${MIRROR_FILE} is not JSON: ${messageOf(error)}`);
  }
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Links are refused: through one, a mirror from elsewhere would serve this machine's files to its scripts. */
function checkBodies(stored: StoredMirror): void {
  if (entryAt(join(stored.folder, BODIES_FOLDER))?.isSymbolicLink()) {
    throw damage(stored.folder, `${BODIES_FOLDER} is a symbolic link.`);
  }
  for (const { url, body, bytes } of stored.mirror.objects) {
    if (body === undefined) continue;
    const file = entryAt(bodyPath(stored, body));
    const what = `${BODIES_FOLDER}/${body}, the body of ${shortened(url)},`;
    if (!file) throw damage(stored.folder, `${what} is missing.`);
    if (!file.isFile()) throw damage(stored.folder, `${what} is not a plain file.`);
    if (file.size !== bytes) throw damage(stored.folder, `${what} has ${file.size} bytes, not ${bytes}.`);
  }
}

export function readMirror(folder: string): StoredMirror {
  const json = readJson(folder);
  const version = (json as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version === "number" && version > MIRROR_FORMAT_VERSION) {
    throw new InputError(
      `the mirror in ${folder} has format ${version}, and this quicgap reads up to ${MIRROR_FORMAT_VERSION}`,
      "Use a newer quicgap.",
    );
  }
  const parsed = mirrorSchema().safeParse(json);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw damage(
      folder,
      `In ${MIRROR_FILE}, ${issue?.path.join(".") || "the top level"}: ${issue?.message}.`,
    );
  }
  const stored = { folder, mirror: parsed.data };
  checkBodies(stored);
  return stored;
}
