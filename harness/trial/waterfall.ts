/** One request of a page's load. Times are milliseconds since the load began. */
export interface WaterfallRow {
  readonly url: string;
  readonly state: "fetched" | "cached" | "missing";
  /** When the page asked for it. */
  readonly startMs: number;
  /** When it went out, after any wait and handshake. */
  readonly requestMs?: number;
  readonly firstByteMs?: number;
  readonly endMs: number;
  /** On the wire; 0 unless it was fetched. */
  readonly bodyBytes: number;
  readonly protocol?: string;
}

export interface Waterfall {
  /** In the order of their starts. */
  readonly rows: readonly WaterfallRow[];
  /** Moments to draw a line at: "load". */
  readonly marks: readonly { readonly name: string; readonly timeMs: number }[];
  readonly screenshotJpeg?: Uint8Array;
}
