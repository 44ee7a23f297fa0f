/** What goes over the guest's serial port. `docker/guest/src/frames.rs` is the other end. */
export const KIND = {
  start: 1,
  input: 2,
  endInput: 3,
  kill: 4,
  read: 5,
  write: 6,
  stdout: 7,
  stderr: 8,
  exit: 9,
} as const;

const HEADER_BYTES = 9;

export interface Frame {
  readonly kind: number;
  /** Of the request that it belongs to. */
  readonly id: number;
  readonly payload: Buffer;
}

export function encodeFrame({ kind, id, payload }: Frame): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt8(kind, 0);
  header.writeUInt32BE(id, 1);
  header.writeUInt32BE(payload.length, 5);
  return Buffer.concat([header, payload]);
}

/** Gives a function that takes a stream's pieces in turn, and gives the frames that each completes. */
export function frameDecoder(): (piece: Buffer) => Frame[] {
  let rest = Buffer.alloc(0);
  return (piece) => {
    const frames: Frame[] = [];
    rest = Buffer.concat([rest, piece]);
    while (rest.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + rest.readUInt32BE(5);
      if (rest.length < end) break;
      frames.push({
        kind: rest.readUInt8(0),
        id: rest.readUInt32BE(1),
        payload: rest.subarray(HEADER_BYTES, end),
      });
      rest = rest.subarray(end);
    }
    return frames;
  };
}
