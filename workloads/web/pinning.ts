/**
 * Runs in every frame before its own scripts, when recording and when replaying, so it may use nothing of this
 * file. Scripts put the time and random numbers into URLs, and then ask for the same ones again.
 */
export function pinClockAndRandomness(startMs: number): void {
  let state = 0x9e3779b9;
  const random = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  Math.random = random;
  const randomByte = (): number => Math.floor(random() * 256);
  crypto.getRandomValues = <T extends ArrayBufferView | null>(array: T): T => {
    const bytes = array && new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes?.set(bytes.map(randomByte));
    return array;
  };
  crypto.randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
      (randomByte() >> 4).toString(16),
    ) as ReturnType<Crypto["randomUUID"]>;

  // It moves with the readings and not with the time, so that a script that waits for it does not wait for ever.
  let readingCount = 0;
  const now = (): number => startMs + 50 * Math.floor(readingCount++ / 50);
  const RealDate = Date;
  RealDate.now = now;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  });
  RealDate.prototype.constructor = Date;
}
