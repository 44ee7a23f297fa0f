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

test("the user's own content plays with its sound, from separate files and from byte ranges", async () => {
  const folders = ["a film", "ranges"].map((name) => join(newFolder(), name));
  for (const [index, flags] of ["-use_timeline 1", "-single_file 1"].entries()) {
    mkdirSync(folders[index]);
    await ffmpeg(folders[index], `${TWO_RUNGS_AND_SOUND} ${flags} /scratch/${index}.mpd`);
    // ffmpeg gives each stream a set of its own unless told otherwise, in words with a space.
    const path = join(folders[index], `${index}.mpd`);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(/<\/AdaptationSet>\s*<AdaptationSet id="1"[^>]*>/, ""),
    );
  }
  const manifests = folders.map((folder, index) => join(folder, `${index}.mpd`));
  const { trials } = await video(
    "--abr rb --client chromium,firefox --protocol h3 --duration 4s --manifest",
    manifests.join(),
  );
  expect(trials).toHaveLength(4);
  for (const { factors, chunks, videoChunks, metrics, raw } of trials) {
    expect(videoChunks.slice(0, 4).map(({ bitrateMbps }) => bitrateMbps)).toEqual([0.3, 0.9, 0.9, 0.9]);
    expect(chunks.filter(({ track }) => track === "audio").length).toBeGreaterThanOrEqual(4);
    expect(metrics.playedS).toBeCloseTo(4, 0);
    expect(metrics.bitrateMbps).toBeCloseTo(0.75, 1);
    expect(metrics.receiverNetworkCpuS).toBeLessThan(metrics.receiverCpuS);
    expect(raw("access.log").includes('"status":"206"')).toBe(factors.manifest === "1.mpd");
  }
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
