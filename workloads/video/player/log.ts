// What the page and the harness tell each other. Times are milliseconds since the first manifest request.

export interface PlayerOptions {
  readonly manifestUrl: string;
  /** By dotted name. */
  readonly settings: readonly (readonly [name: string, value: unknown])[];
  /** Each is a MIME type with its codecs. */
  readonly types: readonly string[];
  /** Whether the harness picks each video chunk's rung. */
  readonly asks: boolean;
  readonly hasAudio: boolean;
  readonly playbackS: number;
  /** No chunk that starts after this is asked for. */
  readonly horizonS: number;
  /** For a video whose chunks repeat, timestamps and all. */
  readonly loop?: { readonly lengthS: number; readonly timescale: number };
}

export interface Response {
  readonly status: number;
  readonly bodyBytes: number;
  readonly protocol: string;
  readonly firstByteMs: number;
  readonly lastByteMs: number;
}

export interface Request {
  /** Each request has a URL of its own. */
  readonly url: string;
  /** As in the header: "0-999". */
  readonly range?: string;
  readonly requestMs: number;
  readonly bufferS: number;
  /** Absent for a manifest, an initialization or an index. */
  readonly chunk?: {
    readonly track: string;
    readonly rungId: string;
    readonly startS: number;
    readonly durationS: number;
  };
  /** Absent if it broke off, was abandoned, or was under way at the end. */
  response?: Response;
  /** When the media buffer had the chunk, and where the playhead then was. */
  appended?: { readonly timeMs: number; readonly positionS: number };
}

export interface Stall {
  readonly startMs: number;
  endMs: number;
  /** The video ahead of the playhead when it began. */
  readonly bufferS: number;
}

export interface PlayerLog {
  /** Since 1970, on the receiver's clock. */
  readonly startMs: number;
  /** When the picture first moved. */
  readonly playingMs: number;
  readonly endMs: number;
  /** The stretches of the video that were played. */
  readonly playedS: readonly (readonly [from: number, to: number])[];
  readonly requests: readonly Request[];
  readonly stalls: readonly Stall[];
  readonly samples: readonly (readonly [timeMs: number, bufferS: number])[];
  readonly frames: { readonly total: number; readonly dropped: number };
  /** Those that dash.js had to choose from. */
  readonly rungIds: readonly string[];
  /** How often the media buffer refused a chunk. */
  readonly quotaCount: number;
}

/** The player is about to ask for the video chunk that starts at `startS`. */
export interface Question {
  readonly startS: number;
  readonly bufferS: number;
  /** Those that it can choose from. */
  readonly rungIds: readonly string[];
  /** The requests for video chunks since the last question. */
  readonly requests: readonly Request[];
}

export interface Player {
  /** Starts playback, or answers the last question. Gives the next one, or null at the end of playback. */
  proceed(rungId?: string): Promise<Question | null>;
  /** Grows while bytes arrive or the picture moves. */
  progress(): number;
  log(): Promise<PlayerLog>;
}
