import { expect, it } from "vitest";
import { whyUnplayable } from "./codecs.js";

const track = (kind, ...all) => ({ kind, rungs: all.map((codecs) => ({ codecs })) });
const why = (...tracks) => whyUnplayable({ tracks }, { name: "tool", media: { codecs: ["avc1", "mp4a"] } });
const H264 = track("video", "avc1.64001f");

it("passes over a track that has a playable alternative, and over subtitles", () => {
  expect(
    why(
      track("video", "hvc1.1"),
      H264,
      track("audio", "ec-3"),
      track("audio", "MP4A.40.2"),
      track("other", "wvtt"),
    ),
  ).toBeUndefined();
});

it.each([
  [/video codec "hvc1.1" \(HEVC\)/, [track("video", "hvc1.1")]],
  [/video codec "av01.0"/, [H264, track("video", "avc1.42", "av01.0")]],
  [/audio codec "mp4a.A6" \(Dolby Digital Plus\)/, [H264, track("audio", "mp4a.A6")]],
])("names the %s", (cause, tracks) => expect(why(...tracks)).toMatch(cause));
