import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withCells } from "../bench/trials.js";
import { catalogFor } from "../cli/catalog.js";
import { newFolder, quicgap, study } from "./quicgap.fixture.js";
import { ffmpeg, LIGHT, video } from "./video.fixture.js";

const TWO_RUNGS_AND_SOUND = [
  "-f lavfi -i testsrc2=size=320x180:rate=25 -f lavfi -i sine -t 8 -map 0 -map 0 -map 1",
  "-c:v libx264 -preset veryfast -g 25 -sc_threshold 0 -b:v:0 300k -b:v:1 900k -c:a aac -f dash -seg_duration 1",
].join(" ");

/** ffmpeg gives each stream an adaptation set of its own unless told otherwise, in words with a space. */
async function packaged(name, flags, edit = (text) => text) {
  const folder = join(newFolder(), "a film");
  mkdirSync(folder);
  await ffmpeg(folder, `${TWO_RUNGS_AND_SOUND} ${flags} /scratch/${name}`);
  const text = readFileSync(join(folder, name), "utf8");
  writeFileSync(
    join(folder, name),
    edit(text.replace(/<\/AdaptationSet>\s*<AdaptationSet id="1"[^>]*>/, "")),
  );
  return join(folder, name);
}

test("the user's own content plays with its sound, from files, from byte ranges and from an index", async () => {
  const manifests = [
    await packaged("files.mpd", "-use_timeline 1"),
    await packaged("ranges.mpd", "-single_file 1"),
    await packaged("index.mpd", "-single_file 1 -global_sidx 1", (text) =>
      text.replace(/<SegmentList.*?<\/SegmentList>/gs, "<SegmentBase/>"),
    ),
  ];
  const flags = "--abr rb --protocol h3 --duration 4s";
  const trials = [
    ...(await video(`${flags} --manifest`, manifests.join())).trials,
    ...(await video(`${flags} --client firefox --manifest`, manifests[2])).trials,
  ];
  expect(trials).toHaveLength(4);
  for (const { factors, chunks, videoChunks, metrics, raw } of trials) {
    expect(videoChunks.slice(0, 4).map(({ bitrateMbps }) => bitrateMbps)).toEqual([0.3, 0.9, 0.9, 0.9]);
    expect(chunks.filter(({ track }) => track === "audio").length).toBeGreaterThanOrEqual(4);
    expect(metrics.playedS).toBeCloseTo(4, 0);
    expect(metrics.bitrateMbps).toBeCloseTo(0.75, 1);
    expect(metrics.receiverNetworkCpuS).toBeLessThan(metrics.receiverCpuS);
    expect(raw("access.log").includes('"status":"206"')).toBe(factors.manifest !== "files.mpd");
  }
});

test("a picture that runs dry while there is sound is a stall, and no frame is skipped for it", async () => {
  const manifest = await packaged("film.mpd", "-use_timeline 1");
  const rule = join(newFolder(), "top.js");
  writeFileSync(rule, "export const choose = ({ ladder }) => ladder.length - 1;");
  const { trials } = await video(
    "--protocol h2 --duration 4s --link 600kbit --manifest",
    manifest,
    "--abr",
    rule,
  );
  const [{ metrics, videoChunks, warnings }] = trials;
  // Each chunk takes longer than it plays, so the fourth starts when it arrives.
  const lateMs = videoChunks[3].appendedMs - metrics.startupMs - 3000;
  expect(lateMs).toBeGreaterThan(1000);
  expect(Math.abs(metrics.stallMs - lateMs)).toBeLessThan(400);
  expect(metrics.stallCount).toBe(3);
  expect(warnings.join()).not.toMatch(/Decoding/);
});

test("a ladder is encoded from a short upright source, and a file with no video is refused", async () => {
  const folder = newFolder();
  await ffmpeg(folder, "-f lavfi -i testsrc2=size=180x320:rate=24 -t 5 /scratch/clip.mp4");
  await ffmpeg(folder, "-f lavfi -i sine -t 1 /scratch/tone.wav");
  const { trials, dir } = await video(`${LIGHT} --resolution 320x180 --source`, join(folder, "clip.mp4"));
  expect(trials[0].metrics.playedS).toBeCloseTo(3, 1);
  expect((await quicgap("report", dir)).stdout).toContain("clip.mp4");
  const refused = await study(2, `video ${LIGHT} --source`, join(folder, "tone.wav"));
  expect(refused.stderr).toMatch(/"tone\.wav" cannot be the source of a ladder: it has no video/);
});

const TYPES = {
  "video/mp4": [
    "avc1.64001f",
    "avc3.64001f",
    "hvc1.1.6.L93.B0",
    "hev1.1.6.L93.B0",
    "vp09.00.10.08",
    "av01.0.04M.08",
    "mp4v.20.9",
  ],
  "video/webm": ["vp8", "vp9"],
  "audio/mp4": ["mp4a.40.2", "opus", "flac", "ac-3", "ec-3"],
  "audio/webm": ["vorbis"],
};

test("each browser plays the codecs that it declares, and none of the others", async () => {
  const catalog = catalogFor("download");
  const played = {};
  const prepare = async (trial, client) => {
    const page = await client.openPage(trial);
    const codecs = await page.evaluate(
      (types) =>
        Object.entries(types).flatMap(([type, all]) =>
          all.filter((codec) => MediaSource.isTypeSupported(`${type}; codecs="${codec}"`)),
        ),
      TYPES,
    );
    played[client.name] = codecs.map((codec) => codec.split(".")[0]).sort();
    throw new Error("asked");
  };
  await withCells(
    catalog,
    { client: "chromium,firefox", protocol: "h2", size: "1B" },
    newFolder(),
    async (cells, measure) => {
      for (const cell of cells)
        await expect(
          measure({ ...catalog, workload: { ...catalog.workload, prepare } }, cell),
        ).rejects.toThrow("asked");
    },
  );
  const declared = catalog.clients.flatMap(({ name, media }) =>
    media ? [[name, media.codecs.toSorted()]] : [],
  );
  expect(played).toEqual(Object.fromEntries(declared));
});
