import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { runSetup } from "../harness/scripts/setup.js";
import { download, readJson, study } from "./quicgap.fixture.js";
import { FETCH, SERVE, stack } from "./scripts.fixture.js";

const SMALL = "--size 1MB --rounds 1";

function evidence({ dir }, { id }, name) {
  return readFileSync(join(dir, "raw", id, name), "utf8");
}

describe("clients of the user's", () => {
  const scripts = {
    "good one": `env >"$LOGS/env"; echo warming up; sleep 0.3; ${FETCH}`,
    windows: Buffer.from(`\uFEFF# no first line\r\ncd "$(dirname "$0")"\r\n${FETCH}\r\n`),
    fails: "echo first; echo the handshake broke >&2; exit 3",
    quits: "echo nothing to do",
    wrong: `${FETCH}; rm "$DOWNLOADS"/*; head -c 1000000 /dev/zero >"$DOWNLOADS/other"`,
    more: `${FETCH}; echo extra >"$DOWNLOADS/log"`,
    leaves: `setsid sleep 600 & ${FETCH}; echo going now`,
    declines: "no-such-program",
  };
  let run: Awaited<ReturnType<typeof study>>;
  const trialOf = (name) => run.trials.find(({ factors }) => factors.client === name);

  beforeAll(async () => {
    const folders = [
      ...Object.entries(scripts).map(([name, text]) => stack(name, { "run-client.sh": text })),
      stack("empty", {}),
      stack("unbuilt", { "run-client.sh": FETCH, "setup-env.sh": "echo no compiler; exit 1" }),
      stack("built", { "run-client.sh": `. ./built && ${FETCH}`, "setup-env.sh": "echo true >built" }),
    ];
    const flags = ["--client", folders.join(), "--set", "script.WORDS=a $(b) 'c'"];
    run = await study(1, `download --protocol h2 --compare client ${SMALL}`, ...flags);
  });

  test.each(["good one", "windows", "built"])(
    "%s is confirmed by its file, the server and the wire",
    (name) => {
      expect(trialOf(name)).toMatchObject({
        status: "ok",
        observedProtocol: "h2",
        witnesses: ["client", "server", "wire"],
        metrics: { bodyBytes: 1e6 },
      });
    },
  );

  test("the clock starts with the first packet, not with the script", () => {
    const trial = trialOf("good one");
    const { watched } = JSON.parse(evidence(run, trial, "download.json"));
    const { samples } = JSON.parse(evidence(run, trial, "cpu.json")).receiver;
    expect(watched.startMs - samples[0].timeMs).toBeGreaterThan(300);
    expect(trial.absent.handshakeMs).toBeDefined();
  });

  test("a script gets its variables as text, and its output and logs are kept", () => {
    const lines = evidence(run, trialOf("good one"), "logs-client-env").split("\n");
    expect(lines).toEqual(
      expect.arrayContaining([
        ...["TESTCASE=goodput", "PROTOCOL=h2", "PORT=443", "SERVERNAME=www.origin1.test", "WORDS=a $(b) 'c'"],
        ...["REQUESTS=https://www.origin1.test:443/1000000.bin", `HOME=${process.env.HOME}`],
      ]),
    );
    const names = lines.map((line) => line.split("=")[0]);
    expect(names).toEqual(expect.arrayContaining(["IP", "CERTS", "DOWNLOADS", "QLOGDIR", "SSLKEYLOGFILE"]));
    expect(evidence(run, trialOf("good one"), "run-client.log")).toBe("warming up\n");
  });

  test.each([
    ["fails", /^fails\/run-client.sh ended with status 3: first \/ the handshake broke$/],
    ["quits", /saved 0 bytes instead of 1000000; .* last said: nothing to do$/],
    ["wrong", /saved wrong bytes: from offset 0 /],
    ["more", /saved 1000006 bytes instead of 1000000/],
    ["leaves", /left processes behind: sleep; .* last said: going now$/],
    ["empty", /^cannot read empty\/run-client.sh: there is no such file$/],
    ["unbuilt", /^unbuilt\/setup-env.sh ended with status 1: no compiler$/],
  ])("%s fails its own cell", (name, error) => {
    expect(trialOf(name)).toMatchObject({ status: "failed", error: expect.stringMatching(error) });
  });

  test("the output of a set-up that failed is kept", () => {
    expect(evidence(run, trialOf("unbuilt"), "setup-client.log")).toBe("no compiler\n");
  });

  test("status 127 is shown as unsupported", () => {
    expect(readJson(run.dir, "summary.json").unsupported).toMatchObject([
      { factors: { client: "declines" }, reason: expect.stringContaining("no-such-program: not found") },
    ]);
  });
});

test("a server of the user's is confirmed by the wire, and each bad one fails its own cell", async () => {
  const scripts = {
    good: `exec ${SERVE}`,
    spoils: `SPOIL_AT=999999 ${SERVE}`,
    early: "echo done already",
    daemon: `setsid ${SERVE} &`,
    leaves: `setsid sleep 600 & ${SERVE}`,
  };
  const folders = Object.entries(scripts).map(([name, text]) => stack(name, { "run-server.sh": text }));
  const { trials } = await study(
    1,
    `download --protocol h2 --compare server ${SMALL} --server`,
    folders.join(),
  );
  expect(
    Object.fromEntries(trials.map(({ factors, error, witnesses }) => [factors.server, error ?? witnesses])),
  ).toEqual({
    good: ["client", "wire"],
    spoils: expect.stringContaining("wrong bytes: from offset 999999 "),
    early: "early/run-server.sh ended early; early/run-server.sh last said: done already",
    daemon: expect.stringMatching(/daemon\/run-server.sh left processes behind/),
    leaves: "leaves/run-server.sh left processes behind: sleep",
  });
});

test("the wire gives away two scripts that use TCP for HTTP/3, and a gate trips on status 127", async () => {
  // The UDP socket makes it look ready.
  const listens = `"${process.execPath}" -e 'require("dgram").createSocket("udp4").bind(443); require("./server.cjs")'`;
  const cheat = stack("cheat", { "run-server.sh": listens, "run-client.sh": `sleep 0.2; ${FETCH}` });
  const declines = stack("declines", { "run-client.sh": "exit 127" });
  const flags = ["--server", cheat, "--client", `${cheat},${declines}`];
  const { trials } = await study(
    4,
    `download --protocol h3 --compare client --fail-on worse ${SMALL}`,
    ...flags,
  );
  expect(trials.map(({ status, error }) => [status, error]).sort()).toEqual([
    ["failed", "the wire carried TCP in a trial that asked for HTTP/3"],
    ["unsupported", "declines/run-client.sh ended with status 127"],
  ]);
});

test("--before and --after run at both ends, and the second can stop what the first started", async () => {
  const folder = stack("hooks", {
    before: 'sleep 600 & echo $! >"$LOGS/pid"; echo "$ROLE $(grep -c : /proc/net/dev)" >"$LOGS/before"',
    after: 'kill "$(cat "$LOGS/pid")" && echo "$ROLE $PROTOCOL" >"$LOGS/after"',
    refuses: "echo no governor here; exit 2",
  });
  const flags = ["--before", `${folder}/before,${folder}/refuses`, "--after", `${folder}/after`];
  const run = await study(1, `download --protocol h3 ${SMALL}`, ...flags);
  const [good, bad] = ["before", "refuses"].map((name) =>
    run.trials.find(({ factors }) => factors.before === name),
  );
  for (const role of ["client", "server"]) {
    // Loopback, and the one device of a lab's end.
    expect(evidence(run, good, `logs-${role}-before`)).toBe(`${role} 2\n`);
    expect(evidence(run, good, `logs-${role}-after`)).toBe(`${role} h3\n`);
  }
  expect(bad.error).toBe("the --before script of the server ended with status 2: no governor here");
});

test("the aioquic example works with itself and with other stacks, against a TCP baseline, and writes qlog", async () => {
  const example = packagePath("examples", "aioquic");
  const pairs = `--compare server --protocol h3 --client curl,${example} --server nginx,${example}`;
  const matrix = await download(`${pairs} ${SMALL}`);
  expect(
    matrix.trials.map(({ status, warnings }) => [status, warnings.filter((text) => /qlog/.test(text))]),
  ).toEqual(Array(4).fill(["ok", []]));
  const flags = `--client ${example} --server ${example} --tcp-client curl --tcp-server nginx --qlog`;
  const { dir, trials } = await download(`${flags} --size 100kB --rounds 1`);
  expect(trials.map(({ status }) => status)).toEqual(Array(4).fill("ok"));
  const { id } = trials.find(({ purpose, factors }) => purpose === "qlog" && factors.protocol === "h3");
  const names = readdirSync(join(dir, "raw", id)).filter((name) => name.endsWith(".qlog"));
  expect(names.map((name) => readJson(dir, "raw", id, name).traces[0].vantage_point.type).sort()).toEqual([
    "client",
    "server",
  ]);
});

test("a set-up that falls silent is given up, with its last words", async () => {
  const folder = stack("slow", { "setup-env.sh": "echo fetching; sleep 600" });
  const running = runSetup(folder, "slow/setup-env.sh", () => {}, new AbortController().signal, 2000);
  await expect(running).rejects.toThrow("slow/setup-env.sh printed nothing for 2 s after: fetching");
});
