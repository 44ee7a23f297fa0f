/** One request as the browser saw it. Times are milliseconds since 1970. */
export interface Sight {
  readonly url: string;
  /** "unknown" where the browser does not say whether the response came from the network. */
  readonly outcome: "answered" | "cached" | "failed" | "unknown";
  readonly error?: string;
  readonly protocol?: string;
  /** On the wire. Absent where the browser does not say. */
  readonly bodyBytes?: number;
  readonly startMs: number;
  readonly requestMs?: number;
  readonly firstByteMs?: number;
  /** Absent if it was still under way. */
  readonly endMs?: number;
}

/** Watches one load. */
export interface Observer {
  /** Whether the browser keeps some requests from it. */
  readonly isPartial: boolean;
  /** Forgets what it has seen. */
  reset(): void;
  /** Grows while the browser gets on. */
  eventCount(): number;
  sights(): Promise<Sight[]>;
  har?(url: string): Promise<object>;
}
