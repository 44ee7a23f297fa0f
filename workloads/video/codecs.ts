import { quoted } from "../../harness/study/quoted.js";
import type { Client } from "../../harness/trial/client.js";
import type { Presentation, Track } from "./presentation.js";

const COMMON_NAMES = new Map([
  ["hvc1", "HEVC"],
  ["hev1", "HEVC"],
  ["dvh1", "Dolby Vision"],
  ["dvhe", "Dolby Vision"],
  ["vvc1", "VVC"],
  ["mp4v", "MPEG-4 Visual"],
  ["ac-3", "Dolby Digital"],
  ["ec-3", "Dolby Digital Plus"],
  ["ac-4", "Dolby AC-4"],
]);

/** Dolby's codecs also go by a number under `mp4a`. */
function familyOf(codec: string): string {
  const lower = codec.toLowerCase();
  return { "mp4a.a5": "ac-3", "mp4a.a6": "ec-3" }[lower] ?? lower.split(".")[0] ?? "";
}

function codecsOf({ rungs }: Track): string[] {
  return rungs.flatMap(({ codecs }) => codecs.split(",").map((codec) => codec.trim()));
}

function lackingIn(track: Track, { media }: Client): string[] {
  return codecsOf(track).filter((codec) => !media?.codecs.includes(familyOf(codec)));
}

export function playableTracks({ tracks }: Presentation, client: Client): Track[] {
  return tracks.filter((track) => track.kind !== "other" && lackingIn(track, client).length === 0);
}

/**
 * dash.js leaves out what the browser cannot play, and says nothing. That is right for a track that has an
 * alternative, but a ladder with fewer rungs, or a video without its sound, is not what the user asked for.
 */
export function whyUnplayable(presentation: Presentation, client: Client): string | undefined {
  const playable = playableTracks(presentation, client);
  for (const track of presentation.tracks.filter(({ kind }) => kind !== "other")) {
    const [codec, ...more] = lackingIn(track, client);
    const isPassedOver =
      1 + more.length === codecsOf(track).length && playable.some(({ kind }) => kind === track.kind);
    if (codec === undefined || isPassedOver) continue;
    const name = COMMON_NAMES.get(familyOf(codec));
    return `${client.name} lacks the ${track.kind} codec ${quoted(codec)}${name ? ` (${name})` : ""}; it has ${client.media?.codecs.join(", ")}`;
  }
  return undefined;
}
