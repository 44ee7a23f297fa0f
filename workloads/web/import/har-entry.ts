import { codingsOf, isPlausibleWireSize } from "../mirror/coding.js";
import type { Header } from "../mirror/mirror.js";
import { contentEncodingOf, headerValue, normalUrl } from "../mirror/normal-form.js";
import { bodyOf, contentTypeFor } from "./har-body.js";
import { type Json, listOf, objectOf } from "./har-stream.js";

/** What an entry says, without its body. */
export interface Entry {
  readonly index: number;
  readonly pageId: string;
  readonly startedMs: number;
  readonly method: string;
  readonly url: string;
  readonly outcome: "whole" | "part" | "noBody" | "failed" | "notHttp";
  /** As a first visit would get it: 200 for what came from a cache. */
  readonly status: number;
  readonly headers: readonly Header[];
  readonly bodyBytes: number;
  readonly wireBytes?: number;
  readonly isCached: boolean;
  readonly isDocument: boolean;
  readonly redirectsTo?: string;
  /** A redirect that the browser made up, as for HSTS. */
  readonly isInternal: boolean;
  readonly range?: { readonly firstByte: number; readonly totalBytes: number };
}

const REDIRECTS = [301, 302, 303, 307, 308];
/** HTTP/2 and HTTP/3 compress headers, and Chrome counts them in `_transferSize` without giving their size. */
const USUAL_HEADER_BYTES = 100;
const LARGEST_USUAL_HEADER_BYTES = 4000;

function sizeOf(value: unknown): number {
  const size = Number(value);
  return Number.isSafeInteger(size) && size > 0 ? size : 0;
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function withHeader(headers: readonly Header[], name: string, value: string): readonly Header[] {
  if (value === (headerValue(headers, name) ?? "")) return headers;
  const others = headers.filter(([other]) => other.toLowerCase() !== name);
  return value === "" ? others : [...others, [name, value]];
}

/** The first believable one. A size equal to the decoded one means that the exporter did not know. */
function wireBytesOf(
  response: Json,
  lengthBytes: number,
  bodyBytes: number,
  isCached: boolean,
): number | undefined {
  const content = objectOf(response.content);
  const measured = [
    sizeOf(response.bodySize),
    sizeOf(content.size) - Number(content.compression),
    sizeOf(response._transferSize) - (sizeOf(response.headersSize) || USUAL_HEADER_BYTES),
  ];
  return [lengthBytes, ...(isCached ? [] : measured)].find(
    (size) => size !== bodyBytes && isPlausibleWireSize(size, bodyBytes),
  );
}

function rangeOf(headers: readonly Header[], bodyBytes: number): Entry["range"] {
  const match = /^bytes (\d+)-(\d+)\/(\d+)$/i.exec(headerValue(headers, "content-range")?.trim() ?? "");
  const [firstByte = 0, lastByte = -1, totalBytes = 0] = match?.slice(1).map(Number) ?? [];
  return match && lastByte - firstByte + 1 === bodyBytes && lastByte < totalBytes
    ? { firstByte, totalBytes }
    : undefined;
}

function hadNoBody(method: string, status: number, response: Json, length: string | undefined): boolean {
  if (["HEAD", "OPTIONS"].includes(method) || [204, 205].includes(status)) return true;
  if (status === 304 || response._error || sizeOf(objectOf(response.content).size) > 0) return false;
  if (length !== undefined) return sizeOf(length) === 0;
  return sizeOf(response.bodySize) === 0 && sizeOf(response._transferSize) < LARGEST_USUAL_HEADER_BYTES;
}

export function readEntry(json: Json, index: number): { entry: Entry; body: Uint8Array } {
  const [request, response] = [objectOf(json.request), objectOf(json.response)];
  const content = objectOf(response.content);
  const method = (textOf(request.method) || "GET").trim().toUpperCase();
  const url = normalUrl(textOf(request.url));
  const recorded = listOf(response.headers).map(({ name, value }): Header => [textOf(name), textOf(value)]);
  const stated = sizeOf(response.status);
  const location = headerValue(recorded, "location") || textOf(response.redirectURL);
  const isRedirect = REDIRECTS.includes(stated) && location !== "";

  const mimeType = textOf(content.mimeType).replace(/^x-unknown$/, "");
  const contentType = headerValue(recorded, "content-type") ?? mimeType;
  const length = stated === 304 ? undefined : headerValue(recorded, "content-length");
  const isCoded = codingsOf(contentEncodingOf(recorded)).length > 0;
  // WebPageTest gives the compressed size as the content's.
  const statedBytes = isCoded && content.size === response.bodySize ? 0 : sizeOf(content.size);
  const lengthIsPlain = !isCoded && sizeOf(length) > 0;
  const body = bodyOf(content, contentType, {
    bytes: lengthIsPlain ? sizeOf(length) : statedBytes,
    isCertain: lengthIsPlain,
  });
  const bodyBytes = body?.bytes.length ?? 0;

  // Firefox gives what it took from its cache the status 0.
  const wasRewritten = stated === 304 || (stated === 0 && body !== undefined && !response._error);
  const isCached = wasRewritten || Boolean(json._fromCache);
  const status = wasRewritten ? 200 : stated;
  const range = status === 206 ? rangeOf(recorded, bodyBytes) : undefined;
  const outcome = (): Entry["outcome"] => {
    if (url === undefined || status === 101 || json._resourceType === "websocket") return "notHttp";
    if (status < 200 || status > 999) return "failed";
    if (status === 206) return range ? "part" : "noBody";
    return body || isRedirect || hadNoBody(method, stated, response, length) ? "whole" : "noBody";
  };

  const typed = body
    ? withHeader(recorded, "content-type", contentTypeFor(body, content.text, contentType))
    : recorded;
  const kind = textOf(json._resourceType).toLowerCase();
  const entry: Entry = {
    index,
    pageId: textOf(json.pageref),
    startedMs: Date.parse(textOf(json.startedDateTime)),
    method,
    // A data: URL can be as long as a body. The copy lets go of the rest.
    url: url ?? Buffer.from(textOf(request.url).slice(0, 100)).toString(),
    outcome: outcome(),
    status,
    headers: isRedirect ? withHeader(typed, "location", location) : typed,
    bodyBytes,
    wireBytes: isCoded ? wireBytesOf(response, sizeOf(length), bodyBytes, isCached) : undefined,
    isCached,
    isDocument: kind === "" ? isRedirect || /html/i.test(contentType) : kind === "document",
    redirectsTo: isRedirect ? normalUrl(location, url) : undefined,
    isInternal: isRedirect && headerValue(recorded, "non-authoritative-reason") !== undefined,
    range,
  };
  return { entry, body: body?.bytes ?? new Uint8Array() };
}
