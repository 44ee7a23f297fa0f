const BOX_HEADER_BYTES = 8;

function* boxesIn(view: DataView, start: number, end: number, type: string): Generator<[number, number]> {
  for (let at = start; at + BOX_HEADER_BYTES <= end; ) {
    const size = view.getUint32(at);
    if (size < BOX_HEADER_BYTES) return;
    const name = String.fromCharCode(...new Uint8Array(view.buffer, at + 4, 4));
    if (name === type) yield [at + BOX_HEADER_BYTES, at + size];
    at += size;
  }
}

/** Moves an MP4 fragment later, in place, by adding to each `tfdt` box. ffmpeg writes those with 64 bits. */
export function delayFragment(fragment: ArrayBuffer, ticks: number): void {
  const view = new DataView(fragment);
  for (const moof of boxesIn(view, 0, view.byteLength, "moof")) {
    for (const traf of boxesIn(view, ...moof, "traf")) {
      for (const [tfdt] of boxesIn(view, ...traf, "tfdt")) {
        if (view.getUint8(tfdt) !== 1) throw new Error("a chunk of the ladder has a short timestamp");
        view.setBigUint64(tfdt + 4, view.getBigUint64(tfdt + 4) + BigInt(ticks));
      }
    }
  }
}
