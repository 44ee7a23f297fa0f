/** A video chunk that has arrived. */
export interface PastChunk {
  readonly rung: number;
  readonly bytes: number;
  /** Of the video in it. */
  readonly durationS: number;
  /** From its first request to its last byte. */
  readonly downloadMs: number;
  readonly throughputMbps: number;
}

export interface Params {
  readonly reservoirS: number;
  readonly cushionS: number;
  /** How many recent chunks an estimate of throughput looks at. */
  readonly historyChunks: number;
  readonly bufferTargetS: number;
  /** The length of the next chunk. */
  readonly chunkS: number;
  /** With the next one. */
  readonly chunksLeft: number;
  /** Each `--set abr.NAME=VALUE`. */
  readonly [name: string]: number | string | boolean;
}

/** All that a rule knows when the player is about to ask for a chunk. */
export interface Situation {
  /** Seconds of video ahead of the playhead. */
  readonly bufferS: number;
  /** Oldest first. */
  readonly history: readonly PastChunk[];
  /** Each rung's bitrate in Mbit/s, lowest first. */
  readonly ladder: readonly number[];
  /** The next chunk's bytes at each rung. */
  readonly nextSizes: readonly number[];
  readonly params: Params;
}

/** Gives a place in `ladder`, from 0. */
export type Choose = (situation: Situation) => number | Promise<number>;
