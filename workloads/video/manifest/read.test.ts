import { expect, test } from "vitest";
import { filesNamed, mpdOf, read, refusalOf, TEMPLATE, videoSet } from "./content.fixture.js";
import { readManifest } from "./read.js";

const PLAIN = mpdOf();
const edited = (from: string, to: string) => PLAIN.replace(from, () => to);
const topped = (top: string) => mpdOf(undefined, 4, top);
const timed = (entries: string) =>
  edited('duration="2"/>', `><SegmentTimeline>${entries}</SegmentTimeline></SegmentTemplate>`);

test("tracks have their kinds, and rungs rise in bitrate", () => {
  const sets = [
    videoSet("", `${TEMPLATE}<Representation id="hd" bandwidth="9000" width="1280" height="720"/>`),
    videoSet(TEMPLATE).replace("video/", "audio/"),
    videoSet(TEMPLATE, '<EssentialProperty schemeIdUri="http://dashif.org/guidelines/trickmode"/>'),
    '<AdaptationSet mimeType="text/vtt"><Representation><BaseURL>en.vtt</BaseURL></Representation></AdaptationSet>',
    '<AdaptationSet mimeType="image/jpeg"><SegmentTemplate media="$Number$.jpg" duration="9"/><Representation/></AdaptationSet>',
  ];
  const { tracks, fileBytes, durationS } = read(
    mpdOf(sets.join("")),
    filesNamed("init", 1, 2, "en.vtt", "1.jpg"),
  );
  expect(tracks.map(({ kind }) => kind)).toEqual(["video", "audio", "other", "other", "other"]);
  expect(tracks[0]?.rungs).toMatchObject([{ id: "v" }, { id: "hd", width: 1280, codecs: "avc1.64001f" }]);
  expect(tracks[3]?.rungs).toMatchObject([{ headerPaths: ["en.vtt"], chunks: [] }]);
  expect([fileBytes.size, durationS]).toEqual([5, 4]);
});

const ACCENTED = edited('"init"', '"é"');
test.each<[string, string | Buffer]>([
  ["a BOM and CRLF", `\ufeff${ACCENTED.replaceAll("\n", "\r\n")}`],
  ["UTF-16LE", Buffer.from(`\ufeff${ACCENTED}`, "utf16le")],
  ["UTF-16BE", Buffer.from(ACCENTED, "utf16le").swap16()],
  ["ISO-8859-1", Buffer.from(ACCENTED.replace("UTF-8", "ISO-8859-1"), "latin1")],
  ["blank lines and a comment first", `\n\n<!-- <BaseURL>/x</BaseURL> -->\n${ACCENTED}`],
  ["namespace prefixes", ACCENTED.replace(/<(\/?)(?=[A-Z])/g, "<$1d:")],
])("a manifest saved with %s reads like a clean one", (_, saved) => {
  expect(read(saved, filesNamed("é", 1, 2))).toEqual(read(ACCENTED, filesNamed("é", 1, 2)));
});

test.each([
  '<UTCTiming schemeIdUri="urn:mpeg:dash:utc:http-iso:2014" value="https://example.invalid"/>',
  '<Metrics><Reporting dvb:reportingUrl="https://example.invalid"/></Metrics>',
  "<ContentSteering>https://example.invalid</ContentSteering>",
  "<PatchLocation>https://example.invalid</PatchLocation>",
  '<SupplementalProperty schemeIdUri="urn:dvb:dash:fontdownload:2014" dvb:url="https://example.invalid"/>',
  "<Location>other.mpd</Location><BaseURL/>",
])("%s is not served", (element) => {
  expect(read(topped(element)).manifestText).toBe(read(PLAIN).manifestText);
});

test.each<[string, string | Buffer]>([
  ["a.mpd: the manifest is empty", " \n"],
  ["HLS", "#EXTM3U\n"],
  ["Smooth Streaming", "<SmoothStreamingMedia/>"],
  ['its root is "html"', "<!DOCTYPE html><html/>"],
  ["which is XML", "{}"],
  ["a media file", Buffer.from("\0\0\0\x18ftypisom")],
  ["not text", Buffer.from([0x3c, 0xff, 0xff])],
  ["broken XML in line 5", `\n\n${edited("<Period>", "<Period id=1>")}`],
  ["declares entities", '<!DOCTYPE MPD [<!ENTITY a "b">]><MPD/>'],
  ["nested more than 32", "<a>".repeat(100_000)],
  ["larger than 16 MiB", " ".repeat(2 ** 24 + 1)],
  ["more than 200000 segments", mpdOf(undefined, 1e12)],
  ["more than 200000 segments", timed('<S d="1" r="99999999999"/>')],
  ["more than 500 representations", mpdOf(videoSet(TEMPLATE).repeat(501))],
  ["longer than 1000", edited("$Number$", "$Number%09999999999d$")],
  ["DRM", mpdOf(videoSet(`<ContentProtection/>${TEMPLATE}`))],
  ["live manifest", edited("static", "dynamic")],
  ["2 periods", topped("<Period/>")],
  ["no duration", mpdOf(undefined, 0)],
  ["no video track", edited("video/", "audio/")],
  ['representation "v": Representation@codecs is missing', edited("codecs=", "x=")],
  ["@bandwidth is missing", edited("bandwidth=", "x=")],
  ['@bandwidth is "1M"', edited("1000", "1M")],
  ["@duration is missing", edited(' duration="2"', "")],
  ["names no file", edited("initialization=", "x=")],
  ["used twice", mpdOf(videoSet("", `${TEMPLATE}<Representation id="v" bandwidth="1"/>`))],
  ["multiplexed", mpdOf(videoSet(TEMPLATE, "<ContentComponent/><ContentComponent/>"))],
  ["partial segments", timed('<S d="2" k="2"/>')],
  ["has a gap from t=2 to t=3", timed('<S d="2"/><S t="3" d="1"/>')],
  ["remote or absolute", topped("<BaseURL>https://example.invalid/</BaseURL>")],
  ["remote or absolute", topped("<Location>//example.invalid/a.mpd</Location>")],
  ["remote or absolute", edited('"init"', '"\\\\example.invalid/init"')],
  ["xlink:href", edited("<Period>", '<Period xlink:href="p.xml">')],
  ["leaves the manifest's folder", topped("<BaseURL>../</BaseURL>")],
  ["leaves the manifest's folder", edited('"init"', '"..%2Finit"')],
  ["percent-encoding", edited('"init"', '"100%"')],
  ['"3" is missing (and 2 more', mpdOf(undefined, 10)],
  ['There is "init", which differs in letter case', edited('"init"', '"Init"')],
  [
    "chunk 2 starts at 3.000 s and at 2.000 s",
    mpdOf(
      videoSet(
        "",
        `${TEMPLATE}<Representation id="w" bandwidth="1"><SegmentTemplate duration="3"/></Representation>`,
      ),
    ),
  ],
])("a refusal says: %s", (cause, manifest) => {
  expect(refusalOf(manifest)).toContain(cause);
});

test("an empty segment is named", () => {
  expect(refusalOf(PLAIN, { ...filesNamed("init", 1), 2: "" })).toContain('"2" is empty');
});

test("a manifest that is not there is named as the user typed it", () => {
  expect(() => readManifest("/no/such.mpd", "such.mpd")).toThrow(/^such.mpd: .*no such file/);
});
