import { createRequire } from "node:module";
import type { ZodType } from "zod";
import { BODY_NAME } from "./layout.js";
import type { Mirror } from "./mirror.js";
import { CONTROL_CHARACTER, normalUrl, TOKEN } from "./normal-form.js";

function areDistinct(keys: readonly string[]): boolean {
  return new Set(keys).size === keys.length;
}

/** Strict, because mirrors are passed around and their text ends up in paths and in a server's configuration. */
export function mirrorSchema(): ZodType<Mirror> {
  const { z } = createRequire(import.meta.url)("zod") as typeof import("zod");
  const url = z.string().refine((text) => normalUrl(text) === text, "not a normalised http or https URL");
  const token = z.string().regex(TOKEN, "not an HTTP token");
  const header = z.tuple([
    token.lowercase("not in lower case"),
    z.string().refine((value) => !CONTROL_CHARACTER.test(value), "holds a control character"),
  ]);
  const object = z
    .object({
      method: token,
      url,
      status: z.int().min(200).max(999),
      headers: z.array(header),
      body: z.string().regex(BODY_NAME, "not a bare SHA-256").optional(),
      bytes: z.int().min(0),
    })
    .refine(({ body, bytes }) => body !== undefined || bytes === 0, "has bytes but no body");
  const sighting = z.object({
    url: z.string(),
    firstVisit: z.string().optional(),
    secondVisit: z.string().optional(),
  });
  return z.object({
    formatVersion: z.int().min(1),
    source: z.enum(["recording", "har", "folder", "synthetic"]),
    recordedAt: z.iso.datetime({ offset: true }),
    pages: z.tuple([url], url).refine(areDistinct, "two are alike"),
    objects: z
      .array(object)
      .refine(
        (all) => areDistinct(all.map((one) => `${one.method} ${one.url}`)),
        "two have the same method and URL",
      ),
    missingBodies: z.array(z.string()),
    notes: z.array(z.string()),
    sightings: z.array(sighting).optional(),
  });
}
