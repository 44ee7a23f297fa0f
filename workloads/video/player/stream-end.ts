import type { MediaPlayerClass } from "dashjs";

const CHECK_INTERVAL_MS = 100;

/** The parts of dash.js's inner objects that are used. */
interface Processor {
  isBufferingCompleted(): boolean;
  getMediaSource(): MediaSource | null;
}

/**
 * dash.js tells the browser once that no more is to come, and not at all if it is then pruning the buffer.
 * The picture would wait for ever, a few frames before the end.
 */
export function ensureStreamEnd(player: MediaPlayerClass): void {
  const check = (): void => {
    const processors = (player.getActiveStream()?.getStreamProcessors() ?? []) as unknown as Processor[];
    const source = processors[0]?.getMediaSource();
    if (source?.readyState !== "open" || !processors.every((each) => each.isBufferingCompleted())) return;
    if (!Array.from(source.sourceBuffers).some(({ updating }) => updating)) source.endOfStream();
  };
  player.on("bufferingCompleted", () => setInterval(check, CHECK_INTERVAL_MS));
}
