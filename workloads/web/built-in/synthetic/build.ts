import { createHash } from "node:crypto";
import type { Header, Mirror } from "../../mirror/mirror.js";
import { MirrorBuilder } from "../../mirror/store.js";
import { compressTo } from "./compress.js";
import { type Kind, type PlannedObject, planSite } from "./plan.js";
import { paddedPng } from "./png.js";
import type { Shape } from "./shapes.js";
import { type SiteText, siteText, textOf } from "./text.js";

const CONTENT_TYPES: Readonly<Record<Kind, string>> = {
  document: "text/html; charset=utf-8",
  stylesheet: "text/css",
  script: "text/javascript",
  image: "image/png",
};

function headersOf({ kind, url, encoding, cacheControl }: PlannedObject): Header[] {
  const headers: Header[] = [
    ["content-type", CONTENT_TYPES[kind]],
    ["cache-control", cacheControl],
  ];
  if (encoding) headers.push(["content-encoding", encoding], ["vary", "accept-encoding"]);
  if (cacheControl !== "no-store") {
    headers.push(["etag", `"${createHash("sha256").update(url).digest("hex").slice(0, 16)}"`]);
  }
  return headers;
}

function encodedBody(object: PlannedObject, site: SiteText): Buffer {
  const { kind, url, encoding = "gzip", wireBytes } = object;
  return kind === "image"
    ? paddedPng(url, wireBytes)
    : compressTo(textOf(object, kind, site), encoding, wireBytes);
}

export function buildSynthetic(shape: Shape, into: string): Mirror {
  const plan = planSite(shape);
  const site = siteText(shape.name, plan);
  const builder = new MirrorBuilder(into);
  for (const object of plan) {
    const body = encodedBody(object, site);
    builder.add({
      method: "GET",
      url: object.url,
      status: 200,
      headers: headersOf(object),
      body,
      isEncoded: true,
    });
  }
  return builder.finish({
    source: "synthetic",
    recordedAt: "2024-01-01T00:00:00.000Z",
    pages: [plan[0].url],
    missingBodies: [],
    notes: ["Synthetic: generated from a seed, not recorded from a real site."],
  });
}
