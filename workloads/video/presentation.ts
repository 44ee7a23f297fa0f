export interface Chunk {
  /** Below the manifest's folder, as the file is named: not percent-encoded. */
  readonly path: string;
  /** Its first and last byte, where it is a part of the file. */
  readonly range?: readonly [first: number, last: number];
  readonly bytes: number;
  /** From the start of playback. */
  readonly startS: number;
  readonly durationS: number;
}

/** One encoding of a track: a representation, in DASH's words. */
export interface Rung {
  readonly id: string;
  /** As the manifest declares it. */
  readonly bitrateBps: number;
  readonly mimeType: string;
  /** As RFC 6381 spells them: "avc1.64001f". Several are separated by commas. */
  readonly codecs: string;
  readonly width?: number;
  readonly height?: number;
  /** The files that a player reads before any chunk: its initialization and its index. */
  readonly headerPaths: readonly string[];
  /** In the order of their times. */
  readonly chunks: readonly Chunk[];
}

/** An adaptation set. Subtitles and thumbnails are `other`. */
export interface Track {
  readonly kind: "video" | "audio" | "other";
  /** From the lowest bitrate to the highest. */
  readonly rungs: readonly Rung[];
}

/** A DASH video on demand. It has at least one video track. */
export interface Presentation {
  /** The MPD to serve. */
  readonly manifestText: string;
  readonly durationS: number;
  readonly tracks: readonly Track[];
  /** The size of every file that it names, by path. */
  readonly fileBytes: ReadonlyMap<string, number>;
}

/** The ladder that a player has, lowest first. It is one track, or several that the manifest lets it switch between. */
export function videoRungs({ tracks }: Presentation, ids: readonly string[]): Rung[] {
  return tracks
    .flatMap(({ kind, rungs }) => (kind === "video" ? rungs : []))
    .filter(({ id }) => ids.includes(id))
    .sort((a, b) => a.bitrateBps - b.bitrateBps);
}
