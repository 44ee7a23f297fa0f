import type { Json } from "./har-stream.js";

/** Where Firefox stops saving a body, unless `devtools.netmonitor.responseBodyLimit` is changed. */
const FIREFOX_CUT_BYTES = 2 ** 20;
const BYTE_ORDER_MARK_BYTES = 3;
/** Tools that strip secrets from a HAR shorten its texts a little. */
const TOLERATED_SHORTFALL = 0.05;
const TEXTUAL = /^text\/|json|xml|script|urlencoded|mpegurl/i;

export interface Body {
  readonly bytes: Buffer;
  /** The HAR held characters, and these bytes are their UTF-8. */
  readonly isText: boolean;
}

function charsetOf(contentType: string): string | undefined {
  return /;\s*charset\s*=\s*["']?([^;"'\s]+)/i.exec(contentType)?.[1]?.toLowerCase();
}

function fromBase64(text: string): Body | undefined {
  return /[^\w+/=\s-]/.test(text) ? undefined : { bytes: Buffer.from(text, "base64"), isText: false };
}

function decode(content: Json, text: string, contentType: string): Body | undefined {
  if (String(content.encoding).toLowerCase() === "base64") return fromBase64(text);
  if (!TEXTUAL.test(contentType)) {
    // Some exporters write binary data as one character a byte, or as base64 without saying so.
    const size = Number(content.size);
    if (text.length === size && !/[\u0100-\uffff]/.test(text)) {
      return { bytes: Buffer.from(text, "latin1"), isText: false };
    }
    const unmarked = text.length === Math.ceil(size / 3) * 4 ? fromBase64(text) : undefined;
    if (unmarked?.bytes.length === size) return unmarked;
    if (text.includes("\ufffd")) return undefined;
  }
  return { bytes: Buffer.from(text), isText: true };
}

function isCutOff({ bytes, isText }: Body, contentType: string, expectedBytes: number): boolean {
  if (!isText) return bytes.length < expectedBytes;
  // No charset takes more than twice the bytes of UTF-8.
  const widening = /^(utf-?16|ucs|unicode|iso-2022|gb18030)/.test(charsetOf(contentType) ?? "") ? 2 : 1;
  const tolerated = bytes.length >= FIREFOX_CUT_BYTES ? 0 : expectedBytes * TOLERATED_SHORTFALL;
  return expectedBytes - bytes.length * widening > BYTE_ORDER_MARK_BYTES + tolerated;
}

/** Undefined if the HAR lacks the body, or any part of it. */
export function bodyOf(
  content: Json,
  contentType: string,
  expected: { readonly bytes: number; readonly isCertain: boolean },
): Body | undefined {
  if (typeof content.text !== "string" || content.text === "") return undefined;
  const body = decode(content, content.text, contentType);
  if (!body || isCutOff(body, contentType, expected.bytes)) return undefined;
  // Some versions of Firefox state the size after the cut.
  return body.bytes.length === FIREFOX_CUT_BYTES && !expected.isCertain ? undefined : body;
}

/** A text is served as UTF-8. The header must say so, which also overrules a `<meta>` or `@charset` in it. */
export function contentTypeFor({ bytes, isText }: Body, text: unknown, contentType: string): string {
  const charset = charsetOf(contentType) ?? "";
  const isAscii = bytes.length === String(text).length;
  const readsTheSame = /^utf-?8$/.test(charset) || (isAscii && !/^(utf-?16|ucs|unicode)/.test(charset));
  if (!isText || readsTheSame || contentType === "") return contentType;
  return `${contentType.replace(/;\s*charset\s*=[^;]*/gi, "")}; charset=utf-8`;
}
