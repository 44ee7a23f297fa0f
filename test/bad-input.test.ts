import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { newFolder, QUICGAP, startProgram } from "./quicgap.fixture.js";

/** With an empty cache and an empty folder, so that any set-up would show. */
async function inEmptyPlace(args, files = {}) {
  const [cwd, home] = [newFolder(), join(newFolder(), "cache")];
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const result = await startProgram([...QUICGAP, ...args], {
    cwd,
    env: { ...process.env, QUICGAP_HOME: home },
  }).done;
  expect(existsSync(home)).toBe(false);
  expect(readdirSync(cwd)).toEqual(Object.keys(files));
  return result;
}

async function expectRefusal(args, message, files) {
  const { status, stdout, stderr } = await inEmptyPlace(args, files);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
}

const manySizes = Array.from({ length: 5000 }, (_, index) => `${10_000 - index}MB`).join();

test.each([
  ["download --link 1000", /"1000".*ambiguous/s],
  ["download --link 5furlongs", /"5furlongs"/],
  ["download --link 5g-walkin", /"5g-walkin".*"5g-walking"/s],
  ["download --link data/walk.csv", /no trace file or folder "data\/walk\.csv"/],
  ["download --link .", /"\." holds no trace/],
  ["download --link 5g-walking --trace-unit kbit", /trace-unit.*needs a trace file/],
  ["download --trace-format mahimahy", /"mahimahy".*mahimahi/s],
  ["download --link 4g-walking,5g-walking --compare link", /"4g-walking" is a group/],
  ["calibrate --link unshaped", /no rate to check/],
  ["download --size 0MB", /"0MB"/],
  ["download --size -5MB", /"-5MB"/],
  ["download --size 11GB", /"11GB" is too large/],
  ["download --client chromum", /"chromum".*chromium/s],
  ["download --clint curl", /--clint.*--client/s],
  ["download --set chromium.biuld=full", /chromium\.biuld.*chromium\.build/s],
  ["download --set chromium.build=full", /chromium\.build/],
  ["download --rounds 1000000", /100,?000/],
  ["download --size 2B --parallel 3", /more connections than bytes/],
  ["video --client curl", /curl cannot play video/],
  ["video --chunk 4s --buffer 4.1s", /need a --buffer of 5s/],
  ["video --set dashjs.streaming.buffer.bufferTimeDefault=4", /Use --buffer/],
  ["video --abr bolla", /"bolla".*"bola"/s],
  ["video --ladder 20+40", /"20".*ambiguous/s],
  ["video --chunk 1.25s", /"1\.25s" is no whole number of frames/],
  ["video --resolution 641x360", /"641x360" has an odd side/],
  ["video --source missing.mp4", /missing\.mp4/],
  ["video --abr rb --reservoir 2s", /reservoir.*needs --abr bb/],
  ["video --set abr.horizon=3", /abr\.horizon.*a rule of your own/],
  ["video --set dashjs.bufferToKeep=5", /no setting.*"dashjs\.streaming\.buffer\.bufferToKeep"/s],
  ["video --set dashjs.streaming.buffer.bufferToKeep=5s", /"5s".*a bare number/],
  ["video --set dashjs.streaming.abr.rules.bolaRule.active=true", /needs --abr bola/],
  ["web --client curl", /curl cannot load a page/],
  ["web --site sampel", /"sampel".*"sample"/s],
  ["web --site https://a.test/", /live site.*site add/s],
  ["web --site .", /index\.html/],
  ["web --visit thrid", /"thrid"/],
  ["explain --link 100mbit,1gbit", /differ in "link"/],
  ["explain --protocol h3,h3", /each protocol once/],
  ["explain --rounds 2", /an interval needs 3/],
  ["explain --rtt 1ms --jitter 5ms", /a jitter of 5 ms needs/],
  ["knee --set link=1gbit", /--from and --to/],
  ["knee --from 2gbit --to 1gbit", /"1gbit" is not above --from/],
  ["knee --from fast", /--from: "fast"/],
  ["knee --behind 0%", /--behind: "0%"/],
  ["knee --protocol h3", /compares two protocols/],
  ["download --rivals 1 --size 1MB", /rivals need a --duration/],
  ["download --rivals 1 --size 1MB --direction up", /not with uploads/],
  ["download --rivals 1 --duration 1s --rival-cc nosuch", /this kernel's TCP has no nosuch/],
  ["download --duration 1s --metric sharePercent", /sharePercent is measured only with --rivals/],
  ["requests --connections 0", /connections goes from 1 to 10000/],
  ["requests --rate 5mbit", /is not a plain number/],
  ["requests --handshake resume", /resumed/],
  ["requests --connections 10 --requests 5", /more connections than requests/],
  ["calibrate --duration 5", /^error: --duration: "5" is ambiguous/],
  ["trace synth 4g-walking --duration 2.5s", /^error: --duration: "2\.5s" is not a whole number of seconds/],
  ["trace synth 4g-walking --seed x", /^error: --seed: "x" is not a count/],
  ["trace add walk.csv --name a,b", /"a,b" cannot name a trace/],
  ["site import . --timeout 5", /^error: --timeout: "5" is ambiguous/],
  ["capture nowhere.pcap", /"nowhere\.pcap": there is no such file/],
  ["downlod", /downlod.*download/s],
  ["study frist-look", /"frist-look".*first-look/s],
  ["study missing.yaml", /missing\.yaml/],
  ["report nowhere", /nowhere" is not a run/],
  ["resume nowhere", /nowhere" is not a run/],
  ["setup firefx", /"firefx".*firefox/s],
])("%s is refused before any set-up", (words, message) => expectRefusal(words.split(" "), message));

test("a study beyond the free disk is refused", () =>
  expectRefusal(["download", "--rounds", "1", "--size", manySizes], /needs \d+ TB of disk/));

test("a broken study file is refused with its line", () =>
  expectRefusal(["study", "s.yaml"], /s\.yaml(:|, line )4\b.*"fast"/s, {
    "s.yaml": "workload: download\nfactors:\n  size: 1MB\n  link: fast\n",
  }));

const TRACE = "1 10\n2 20\n3 30\n";

test("an unreadable trace is refused with its line", () =>
  expectRefusal(["download", "--link", "walk"], /walk(:|, line )3\b/, { walk: "1 10\n2 20\n3 -5\n4 10\n" }));

test("a file in a group that is no trace is refused by its name", () =>
  expectRefusal(["download", "--link", "."], /notes\.txt/, {
    "notes.txt": "Taken on Monday.\n",
    walk: TRACE,
  }));

test("--dry-run says how each trace was read, and which are synthetic", async () => {
  const args = ["download", "--link", "walk,4g-driving-1", "--dry-run", "--json"];
  const { status, stdout, stderr } = await inEmptyPlace(args, { walk: TRACE });
  expect([status, JSON.parse(stdout).cells[0].link]).toEqual([0, "walk"]);
  expect(stderr).toMatch(/walk: 3 s, mean 20 Mbit\/s, read as lumos5g.*4g-driving-1 \(synthetic\)/s);
});

test("a folder that holds a run is refused and left as it is", async () => {
  const dir = packagePath("test", "samples", "format-1");
  const before = readFileSync(join(dir, "run.json"));
  await expectRefusal(["download", "--out", dir], /already holds a run/);
  expect(readFileSync(join(dir, "run.json"))).toEqual(before);
});

test("explain leaves a folder alone that holds anything", () =>
  expectRefusal(["explain", "--out", "."], /not empty/, { "explain.json": "mine" }));

test("--dry-run spells a study out and touches nothing", async () => {
  const { status, stdout } = await inEmptyPlace([
    "download",
    "--link",
    "1Gbps,8 Mbit/s",
    "--size",
    "95MB",
    "--rounds",
    "2",
    "--dry-run",
    "--json",
  ]);
  const plan = JSON.parse(stdout);
  expect({ status, trialCount: plan.trialCount, contentBytes: plan.contentBytes }).toEqual({
    status: 0,
    trialCount: 8,
    contentBytes: 95e6,
  });
  expect(new Set(plan.cells.map(({ link }) => link))).toEqual(new Set(["1gbit", "8mbit"]));
  // Four trials take 100 s each on the slow link.
  expect(plan.durationMs / 1000).toBeCloseTo(400, -2);
  expect(plan.layersToBuild).toContain("nginx");
});

const manifestOf = (type, inSet, codecs) => `<MPD type="${type}" mediaPresentationDuration="PT2S"><Period>
<AdaptationSet mimeType="video/mp4">${inSet}<Representation id="v" bandwidth="1000000" codecs="${codecs}">
<SegmentTemplate duration="2" initialization="init.mp4" media="$Number$.m4s"/></Representation></AdaptationSet></Period></MPD>`;

test.each([
  [/HLS/, "#EXTM3U\n#EXT-X-VERSION:3\n"],
  [
    /DRM/,
    manifestOf(
      "static",
      '<ContentProtection schemeIdUri="urn:mpeg:dash:mp4protection:2011"/>',
      "avc1.42c01e",
    ),
  ],
  [/live/, manifestOf("dynamic", "", "avc1.42c01e")],
  [
    /1\.m4s/,
    manifestOf("static", "<BaseURL>gone/</BaseURL>", "avc1.42c01e").replace("init.mp4", "../init.mp4"),
  ],
  [/cdn\.example/, manifestOf("static", "<BaseURL>https://cdn.example/</BaseURL>", "avc1.42c01e")],
  [
    /chromium lacks the video codec "hvc1\.1\.6\.L93\.B0" \(HEVC\)/,
    manifestOf("static", "", "hvc1.1.6.L93.B0"),
  ],
])("a manifest is refused before any set-up: %s", async (message, text) => {
  await expectRefusal(["video", "--manifest", "a.mpd"], message, {
    "1.m4s": "x",
    "a.mpd": text,
    "init.mp4": "x",
  });
});

test("a rule that cannot be loaded is refused before any set-up", async () => {
  await expectRefusal(["video", "--abr", "a.js"], /a\.js.*choose/s, {
    "a.js": "export const pick = () => 0;",
  });
});
