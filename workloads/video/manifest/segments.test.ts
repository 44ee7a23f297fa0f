import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf, filesNamed, mpdOf, read, refusalOf, videoSet } from "./content.fixture.js";

test("even segments tile the period, numbered from startNumber", () => {
  const cases = fc.tuple(
    fc.integer({ min: 1, max: 60 }),
    fc.integer({ min: 3, max: 40 }),
    fc.nat(500),
    fc.boolean(),
  );
  const property = fc.property(cases, ([periodTenths, tenths, first, hasTimeline]) => {
    const names = Array.from({ length: Math.ceil(periodTenths / tenths) }, (_, index) => `${first + index}`);
    const times = hasTimeline
      ? `><SegmentTimeline><S d="${tenths}" r="-1"/></SegmentTimeline>`
      : `duration="${tenths}">`;
    const template = `<SegmentTemplate initialization="i" media="$Number$" timescale="10" startNumber="${first}" ${times}</SegmentTemplate>`;
    const chunks = chunksOf(mpdOf(videoSet(template), periodTenths / 10), filesNamed("i", ...names));
    expect(chunks.map(({ path }) => path)).toEqual(names);
    expect(chunks.reduce((sum, { durationS }) => sum + durationS, 0)).toBeCloseTo(periodTenths / 10, 6);
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});

test("identifiers, inherited attributes and base URLs make up a file's name", () => {
  const shared = '<BaseURL>b/</BaseURL><SegmentTemplate initialization="../i" duration="1" endNumber="8"/>';
  const own =
    '<SegmentTemplate media="$RepresentationID$-$Bandwidth$-$$-$Number%03d$?a=1&amp;b" startNumber="7"/>';
  const names = ["a z/i", "a z/b/v-1000-$-007", "a z/b/v-1000-$-008"];
  const presentation = read(
    mpdOf(videoSet(own, shared), 4, "<BaseURL>a%20z/</BaseURL>"),
    filesNamed(...names),
  );
  expect([...presentation.fileBytes.keys()]).toEqual(names);
  expect(presentation.durationS).toBe(2);
  expect(presentation.manifestText).toContain("?a=1&amp;b");
});

test("a timeline is shifted by presentationTimeOffset and cut to the period", () => {
  const template = `<SegmentTemplate initialization="i" media="$Time$" timescale="10" presentationTimeOffset="130">
    <SegmentTimeline><S t="100" d="20" r="-1"/><S t="160" d="30" r="5"/></SegmentTimeline></SegmentTemplate>`;
  expect(chunksOf(mpdOf(videoSet(template)), filesNamed("i", 120, 140, 160))).toMatchObject([
    { path: "120", startS: 0, durationS: 1 },
    { path: "140", startS: 1, durationS: 2 },
    { path: "160", startS: 3, durationS: 1 },
  ]);
});

const LIST = mpdOf(
  videoSet(`<BaseURL>f</BaseURL><SegmentList startNumber="5"><Initialization range="0-1"/>
    <SegmentTimeline><S d="2" r="1"/></SegmentTimeline><SegmentURL mediaRange="2-4"/><SegmentURL mediaRange="5-"/></SegmentList>`),
);

test("a list gives byte ranges, and is served without what dash.js misreads", () => {
  expect(chunksOf(LIST, filesNamed("f"))).toEqual([
    { path: "f", range: [2, 4], bytes: 3, startS: 0, durationS: 2 },
    { path: "f", range: [5, 9], bytes: 5, startS: 2, durationS: 2 },
  ]);
  expect(read(LIST, filesNamed("f")).manifestText).not.toMatch(/startNumber| r=/);
  expect(refusalOf(LIST, { f: "0123" })).toContain('2-4 lies beyond the end of "f", which has 4 bytes');
});

function box(type: string, ...words: number[]): Buffer {
  const bytes = Buffer.alloc(8 + 4 * words.length);
  for (const [index, word] of [bytes.length, 0, ...words].entries()) bytes.writeUInt32BE(word, 4 * index);
  bytes.write(type, 4);
  return bytes;
}

const MOOV = box("moov", 0, 0);
const SIDX = box("sidx", 0, 1, 10, 0, 0, 2, 100, 20, 0, 50, 20, 0);
const indexed = (info: string) => mpdOf(videoSet(`<BaseURL>f</BaseURL>${info}`));

test.each([
  '<SegmentBase indexRange="16-71"><Initialization range="0-15"/></SegmentBase>',
  "<SegmentBase/>",
  "",
])("the sidx box gives the chunks of %j", (info) => {
  expect(chunksOf(indexed(info), { f: Buffer.concat([MOOV, SIDX, Buffer.alloc(150)]) })).toMatchObject([
    { range: [72, 171], startS: 0, durationS: 2 },
    { range: [172, 221], startS: 2, durationS: 2 },
  ]);
});

test("an index of 64-bit times may point at other indexes", () => {
  const top = box("sidx", 2 ** 24, 1, 10, 0, 0, 0, 0, 1, 2 ** 31 + 206, 40, 0);
  const chunks = chunksOf(indexed(""), { f: Buffer.concat([MOOV, top, SIDX, Buffer.alloc(150)]) });
  expect(chunks.map(({ range }) => range)).toEqual([
    [124, 223],
    [224, 273],
  ]);
});

test.each([
  ["no index", [MOOV, MOOV]],
  ["damaged or cut short", [MOOV, SIDX.subarray(0, 40)]],
  ["beyond the end", [MOOV, SIDX, Buffer.alloc(149)]],
  ["covers only a part", [MOOV, SIDX, Buffer.alloc(150), SIDX]],
])("a file is refused with: %s", (cause, parts) => {
  expect(refusalOf(indexed(""), { f: Buffer.concat(parts) })).toContain(cause);
});

test("WebM cues give the chunks", () => {
  const ebml = (id: string, body: string) => `${id}${(0x80 + body.length / 2).toString(16)}${body}`;
  const cue = (time: string, at: string) => ebml("bb", ebml("b3", time) + ebml("b7", ebml("f1", at)));
  const info = ebml("1549a966", ebml("4489", "457a0000"));
  const cues = ebml("1c53bb6b", cue("0000", "27") + cue("07d0", "31"));
  const f = Buffer.from(ebml("1a45dfa3", "") + ebml("18538067", info + cues + "00".repeat(30)), "hex");
  const manifest = indexed('<SegmentBase indexRange="22-48"><Initialization range="0-21"/></SegmentBase>');
  expect(chunksOf(manifest.replace("/mp4", "/webm"), { f })).toMatchObject([
    { range: [49, 58], startS: 0, durationS: 2 },
    { range: [59, 78], startS: 2, durationS: 2 },
  ]);
});
