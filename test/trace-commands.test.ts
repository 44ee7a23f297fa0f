import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { newFolder, QUICGAP, startProgram } from "./quicgap.fixture.js";

/** 10 s with a mean of (2 * 10 + 3 * 0 + 5 * 40) / 10 = 22. */
const WALK = [10, 10, 0, 0, 0, 40, 40, 40, 40, 40].map((rate, second) => `${second} ${rate}\n`).join("");
const STEADY = "time_s,rate_mbps\n0,100\n5,100\n";

let cwd;
let home;
beforeEach(() => {
  [cwd, home] = [newFolder(), newFolder()];
});

function run(words, ...more) {
  const env = { ...process.env, QUICGAP_HOME: home };
  return startProgram([...QUICGAP, ...words.split(" "), ...more], { cwd, env }).done;
}

async function json(words, ...more) {
  const { status, stdout, stderr } = await run(words, ...more, "--json");
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

async function refusal(words, ...more) {
  const { status, stdout, stderr } = await run(words, ...more);
  expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: "" });
  return stderr;
}

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
}

const read = (path) => readFileSync(join(cwd, path), "utf8");
const library = async () => (await json("list")).traces.map(({ name }) => name);

describe("trace info", () => {
  it("gives a file's figures and says how it was read", async () => {
    write({ walk: WALK });
    expect(await json("trace info walk")).toMatchObject({
      format: "lumos5g",
      durationS: 10,
      meanMbps: 22,
      p10Mbps: 0,
      p90Mbps: 40,
      outages: { count: 1, totalS: 3, longestS: 3 },
      synthetic: false,
    });
    expect((await run("trace info walk")).stdout).toMatch(/read as +lumos5g: .*Mbit\/s/);
    expect((await json("trace info walk --trace-unit MB/s")).meanMbps).toBe(8 * 22);
  });

  it("calls a built-in trace synthetic, with its RTT and queue", async () => {
    const stated = { synthetic: true, rttMs: 20, queue: "2bdp" };
    expect(await json("trace info 5g-walking")).toMatchObject({ ...stated, traces: [stated, stated] });
    expect((await run("trace info 5g-walking-1")).stdout).toContain("5g-walking-1 (synthetic)");
  });

  it("gives a folder one row for each trace, and pools them by time", async () => {
    write({ "city/a": WALK, "city/b.csv": STEADY, "city/README.md": "Two walks." });
    expect(await json("trace info city")).toMatchObject({
      durationS: 20,
      meanMbps: (22 + 100) / 2,
      traces: [{ name: "a" }, { name: "b.csv" }],
    });
    expect((await run("trace info city")).stdout).toMatch(/^ +a .*lumos5g.*\n +b\.csv .*csv/m);
  });

  it.each([
    ["5g-wlking", 'Did you mean "5g-walking"?'],
    ["lumos5g/5G", "quicgap trace fetch lumos5g"],
    ["ethernet", "a constant link"],
    ["4g-walking --trace-format sabr", 'Did you mean "sabre"?'],
  ])("explains what is wrong with %s", async (words, message) => {
    expect(await refusal(`trace info ${words}`)).toContain(message);
  });
});

describe("trace plot", () => {
  it("writes one SVG that refers to nothing else, with the file's name as text", async () => {
    write({ "<b>&walk": WALK });
    expect((await run("trace plot <b>&walk --out new/walk.svg")).stdout).toContain("read as lumos5g");
    expect(read("new/walk.svg")).toMatch(/^<svg .*&lt;b&gt;&amp;walk.*<\/svg>\n$/s);
    expect(read("new/walk.svg")).not.toMatch(/href|<script|<b>/);
  });

  it("names the file after the trace, and draws each trace of a group", async () => {
    await json("trace plot 4g-driving");
    expect(read("4g-driving.svg")).toMatch(/4g-driving-1 \(synthetic\).*4g-driving-2 \(synthetic\)/s);
  });

  it("does not write over the trace", async () => {
    write({ walk: WALK });
    await refusal("trace plot walk --out walk");
    expect(read("walk")).toBe(WALK);
  });
});

describe("trace synth", () => {
  it("makes a built-in trace again from the command in its header", async () => {
    const shipped = readFileSync(packagePath("traces", "5g-driving-2.csv"), "utf8");
    expect((await run(/^# quicgap (.*)/m.exec(shipped)[1])).stdout).toBe(shipped);
  });

  it("writes a file that is known as synthetic under any name", async () => {
    await json("trace synth 4g-walking --duration 2min --out real.csv");
    expect(await json("trace info real.csv")).toMatchObject({ durationS: 120, synthetic: true });
  });

  it("writes over a recording only when told to", async () => {
    write({ walk: WALK });
    expect(await refusal("trace synth 4g-walking --out walk")).toContain("--force");
    expect(read("walk")).toBe(WALK);
    await json("trace synth 4g-walking --out walk --force");
    await json("trace synth 4g-walking --out walk --seed 2");
  });

  it.each(["6g-flying", "4g-walking --duration 0s"])("refuses %s", (words) =>
    refusal(`trace synth ${words}`),
  );
});

describe("trace import", () => {
  it("keeps a file under its name, and remembers the flags it was read with", async () => {
    write({ "my walk.txt": WALK });
    await json("trace import --trace-unit MB/s", "my walk.txt");
    expect(await json("trace info my-walk")).toMatchObject({ durationS: 10, meanMbps: 8 * 22 });
    expect(await library()).toEqual(["my-walk"]);
  });

  it("replaces other content only when told to", async () => {
    write({ a: WALK, b: STEADY });
    await json("trace import a --name mine");
    expect((await json("trace import a --name mine")).outcome).toBe("unchanged");
    expect(await refusal("trace import b --name mine")).toContain("--force");
    expect((await json("trace info mine")).meanMbps).toBe(22);
    await json("trace import b --name mine --force");
    expect((await json("trace info mine")).meanMbps).toBe(100);
  });

  it("takes a folder without its hidden files and READMEs", async () => {
    write({ "city/a": WALK, "city/night/b": STEADY, "city/.DS_Store": "\0", "city/README.md": "Walks." });
    await json("trace import city --name town");
    expect((await json("trace info town")).traces.map(({ name }) => name)).toEqual(["a", "night/b"]);
    expect(await library()).toEqual(["town", "town/night"]);
  });

  it("names every unreadable file of a folder, and stores none", async () => {
    write({ "city/a": WALK, "city/empty": "", "city/negative": "0 5\n1 -5\n" });
    expect(await refusal("trace import city")).toMatch(/2 of 3 files.*city\/empty.*city\/negative/s);
    expect(readdirSync(join(home, "quicgap-traces"))).toEqual([]);
  });

  it.each(["../out", "a,b", ".hidden", "", "5g-walking", "100mbit"])("refuses the name %j", async (name) => {
    write({ walk: WALK });
    expect(await refusal("trace import walk --name", name)).toContain("--name");
  });
});

describe("trace fetch", () => {
  it("exits with 3 and stores nothing when a mirror has other content", async () => {
    const server = createServer((_, response) => response.end(WALK));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const result = await run(`trace fetch lumos5g --base-url http://127.0.0.1:${server.address().port}`);
    expect(result).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("does not match its checksum"),
    });
    expect(existsSync(join(home, "quicgap-traces"))).toBe(false);
  });

  it("refuses a mirror that is no URL", async () => {
    expect(await refusal("trace fetch lumos5g --base-url nowhere")).toContain("not an http or https URL");
  });
});

it("lists the built-in links, and calls the traces synthetic", async () => {
  expect((await run("list")).stdout).toMatch(/^ +4g-driving-2 .*synthetic.*RTT 60 ms/m);
});
