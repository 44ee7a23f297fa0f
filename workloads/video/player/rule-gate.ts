import type { MediaPlayerClass, Representation } from "dashjs";

/** The parts of dash.js's inner objects that are used. */
interface VideoProcessor {
  getType(): string;
  getRepresentation(): Representation;
  /** Where the next chunk starts. */
  getBufferingTime(): number;
  getScheduleController(): {
    setShouldCheckPlaybackQuality(value: boolean): void;
    startScheduleTimer(delayMs: number): void;
  };
}

/** Gives a rung's id, or nothing where there is no further chunk. */
export type Ask = (startS: number, rungIds: string[]) => Promise<string | undefined>;

/**
 * Puts `ask` in the place of dash.js's rules. Those cannot wait for an answer, but its scheduler can: told that
 * the quality is changing, it rests until it is started again.
 */
export function gateOnRule(player: MediaPlayerClass, ask: Ask, fail: (reason: Error) => void): void {
  let isAsking = false;
  let decidedS: number | undefined;

  const decide = async (processor: VideoProcessor, startS: number): Promise<void> => {
    const rungs = player.getRepresentationsByType("video");
    const rungId = await ask(
      startS,
      rungs.map(({ id }) => String(id)),
    );
    const rung = rungs.find(({ id }) => String(id) === rungId);
    [isAsking, decidedS] = [false, startS];
    if (rung && rung.id !== processor.getRepresentation().id)
      return player.setRepresentationForTypeById("video", rung.id as never);
    processor.getScheduleController().startScheduleTimer(0);
  };

  const checkPlaybackQuality = (type: string): boolean => {
    const processors = player.getActiveStream()?.getStreamProcessors() as unknown as
      | VideoProcessor[]
      | undefined;
    const processor = processors?.find((each) => each.getType() === "video");
    if (type !== "video") return false;
    if (processor === undefined) throw new Error("the stream has not started");
    const startS = processor.getBufferingTime();
    if (!isAsking && startS === decidedS) return false;
    if (!isAsking) {
      isAsking = true;
      decide(processor, startS).catch(fail);
    }
    return true;
  };
  player.extend("AbrController", () => ({ checkPlaybackQuality }), true);
}
