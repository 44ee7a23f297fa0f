import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { terminalProgress } from "../cli/terminal-progress.js";
import { installRequirements, preparePython } from "../harness/notebooks/environment.js";
import { packagePath } from "../harness/package-root.js";
import { newFolder, QUICGAP, readJson, startProgram, trialsIn, until } from "./quicgap.fixture.js";

const SAMPLES = packagePath("test", "samples");
const RUNS = packagePath("python", "tests", "runs");
const PUBLISHED = packagePath("results");
const HOSTILE = "<script>alert(1)</script> $\\nosuch{$";

let python;
beforeAll(async () => {
  const { signal } = new AbortController();
  python = await preparePython(terminalProgress, signal);
  await installRequirements(python, packagePath("python", "requirements-checks.txt"), signal);
}, 900_000);

function copyOf(source, dir = join(newFolder(), "run")) {
  cpSync(source, dir, { recursive: true });
  return dir;
}

function rewriteTrials(dir, change) {
  const lines = change(trialsIn(dir)).map((trial) => `${JSON.stringify(trial)}\n`);
  writeFileSync(join(dir, "trials.jsonl"), lines.join(""));
  return dir;
}

/** It gets one notebook, which keeps a test short. */
function runWithoutTrials(dir?) {
  return rewriteTrials(copyOf(join(SAMPLES, "format-1"), dir), () => []);
}

/** Stored runs under the names of the paper's studies, with a synthetic finding and no summary. */
function mixedSuite() {
  const dir = newFolder();
  const sources = {
    sizes: join(SAMPLES, "format-1"),
    "link-rates": join(RUNS, "precision"),
    video: join(SAMPLES, "format-1-video"),
    web: join(SAMPLES, "format-1-web"),
    stages: join(RUNS, "probes"),
  };
  for (const [name, source] of Object.entries(sources)) copyOf(source, join(dir, name));
  runWithoutTrials(join(dir, "cures"));
  const failure = { status: "failed", error: HOSTILE, metrics: {} };
  rewriteTrials(join(dir, "link-rates"), (trials) =>
    trials.map((trial) => (trial.factors.protocol === "h3" ? { ...trial, ...failure } : trial)),
  );
  const rows = [
    { what: HOSTILE, select: { client: "curl", size: "3MB" }, published: { baseline: 8, candidate: 4 } },
  ];
  const header = {
    formatVersion: 1,
    name: "synthetic",
    title: HOSTILE,
    startedAt: "2026-01-01T00:00:00.000Z",
    studies: [...Object.keys(sources), "cures"].map((name) => ({ name, study: name })),
    findings: {
      source: "synthetic",
      figures: [{ where: "Fig. 1", study: "sizes", metric: "goodputMbps", rows }],
    },
  };
  writeFileSync(join(dir, "suite.json"), JSON.stringify(header));
  return dir;
}

/** The stored run of the tunnel workload, with a synthetic finding. */
function tunnelSuite() {
  const dir = newFolder();
  copyOf(join(SAMPLES, "format-1-tunnel"), join(dir, "paths"));
  const rows = [{ what: "a tunnel's goodput", select: {}, published: { baseline: 8, candidate: 4 } }];
  const header = {
    formatVersion: 1,
    name: "synthetic",
    title: "Tunnels",
    startedAt: "2026-01-01T00:00:00.000Z",
    studies: [{ name: "paths", study: "paths" }],
    findings: {
      source: "synthetic",
      figures: [{ where: "Fig. 1", study: "paths", metric: "goodputMbps", rows }],
    },
  };
  writeFileSync(join(dir, "suite.json"), JSON.stringify(header));
  return dir;
}

async function notebooks(dir, options = {}) {
  const { status, stdout, stderr } = await startProgram([...QUICGAP, "notebooks", dir, "--json"], options)
    .done;
  expect(status, stderr + stdout).toBe(0);
  return JSON.parse(stdout);
}

/** A published suite gets dozens, most of them alike, which would take minutes. */
async function someNotebooksOf(source, ...stems) {
  const dir = copyOf(source);
  rmSync(join(dir, "notebooks"), { recursive: true, force: true });
  const program = `
import sys, quicgap.publish.__main__ as publish
choose = publish.choose
publish.choose = lambda opened: [each for each in choose(opened) if each.stem in sys.argv[3:]]
sys.exit(publish.main(sys.argv[1:3]))`;
  const command = [python.program, "-c", program, packagePath("notebooks"), dir, ...stems];
  const { status, stdout, stderr } = await startProgram(command, { env: python.env }).done;
  expect(status, stderr + stdout).toBe(0);
  const lines = stdout.trim().split("\n");
  const written = lines.flatMap((line) => JSON.parse(line).notebook ?? []);
  expect(written.map(({ error }) => error)).toEqual(stems.map(() => null));
  return written.map((each) => ({ ...each, page: readFileSync(join(dir, "notebooks", each.html), "utf8") }));
}

describe.concurrent("with Python set up", () => {
  test("the aioquic example passes mypy against aioquic's own types", async () => {
    const cwd = packagePath("examples", "aioquic");
    expect((await startProgram(["./setup-env.sh"], { cwd }).done).status).toBe(0);
    const flags = ["--strict", "--cache-dir=/dev/null", "--python-executable=.venv/bin/python", "."];
    const { status, stdout } = await startProgram([python.program, "-m", "mypy", ...flags], {
      cwd,
      env: python.env,
    }).done;
    expect(status, stdout).toBe(0);
  });

  test.each([
    "ruff check --no-cache . ../notebooks ../examples",
    "ruff format --no-cache --check . ../notebooks ../examples",
    "mypy --strict --cache-dir=/dev/null --exclude=aioquic/ src ../examples",
    "pytest --quiet",
  ])("%s passes", async (words) => {
    const env = { ...python.env, MPLBACKEND: "agg", HYPOTHESIS_STORAGE_DIRECTORY: newFolder() };
    const command = [python.program, "-m", ...words.split(" ")];
    const { status, stdout, stderr } = await startProgram(command, { cwd: packagePath("python"), env }).done;
    expect(status, stdout + stderr).toBe(0);
  });

  test("a partial suite with failed trials gets every notebook, as pages that load nothing", async () => {
    const dir = mixedSuite();
    const result = await notebooks(dir);
    const folder = join(dir, "notebooks");
    // The theses' published run and the suite of tunnels get the others.
    const templates = readdirSync(packagePath("notebooks")).filter((name) =>
      /(?<!requests|theses|tunnel|scorecard)\.ipynb$/.test(name),
    );
    expect(new Set(result.notebooks.map(({ name }) => `${name}.ipynb`))).toEqual(new Set(templates));
    const figures = result.notebooks.flatMap(({ figures }) => figures);
    expect(figures).toEqual(
      expect.arrayContaining([
        "figures/paper/scorecard-1.pdf",
        "figures/paper/figure-01-curl-goodput.pdf",
        "figures/paper/figure-11-page-loads.pdf",
        "figures/stages.root-cause/receiver-stages.pdf",
        "figures/video.video/chunk-throughput.pdf",
      ]),
    );
    for (const figure of figures)
      expect(readFileSync(join(folder, figure), "latin1")).toMatch(/^%PDF.*FontFile2/s);

    const page = (name) => readFileSync(join(folder, name), "utf8");
    for (const name of ["index.html", ...result.notebooks.map(({ html }) => html)]) {
      expect(page(name), name).not.toMatch(/<script|<link|(src|href)="(https?:)?\/\/|output_stderr/);
      expect(page(name), name).not.toContain(dir);
    }
    expect(page("link-rates.overview.html")).toContain("&lt;script&gt;alert(1)");
    expect(page("link-rates.overview.html")).toContain("10 of 20 trials failed");
    expect(page("cures.overview.html")).toContain("The run has no trial yet.");
    expect(page("paper.html")).toContain("Not drawn (figure 07 cpu speed)");
  });

  test("the published run gets every figure of the paper", async () => {
    const [paper] = await someNotebooksOf(join(PUBLISHED, "paper-quick"), "paper");
    const numbers = paper.figures.flatMap((path) => /figure-(\d+)/.exec(path)?.slice(1) ?? []).map(Number);
    expect([...new Set(numbers)]).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    expect(paper.page).not.toContain("Not drawn");
  });

  test("the theses' published run gets their figures, and one of its studies those of requests", async () => {
    const written = await someNotebooksOf(
      join(PUBLISHED, "theses-quick"),
      "theses",
      "many-requests.requests",
    );
    expect(written.flatMap(({ figures }) => figures)).toEqual(
      expect.arrayContaining([
        "figures/theses/scorecard.pdf",
        "figures/theses/matrix-1.pdf",
        "figures/theses/ploch-figure-4-9.pdf",
        "figures/theses/huh-table-3.pdf",
        "figures/many-requests.requests/latency-1b.pdf",
      ]),
    );
    for (const { page } of written) expect(page).not.toContain("Not drawn");
  });

  test("a suite of tunnels gets its scorecard and the tunnel's figures, and no other source's", async () => {
    const dir = tunnelSuite();
    const written = (await notebooks(dir)).notebooks;
    const figures = Object.fromEntries(written.map(({ name, figures }) => [name, figures]));
    expect(figures).toEqual({
      scorecard: ["figures/scorecard/scorecard-1.pdf"],
      overview: expect.any(Array),
      tunnel: ["goodput-and-round-trip", "over-time", "where-packets-died", "fairness", "shares"].map(
        (name) => expect.stringContaining(`figures/paths.tunnel/${name}`),
      ),
    });
    for (const name of ["scorecard.html", "paths.tunnel.html"])
      expect(readFileSync(join(dir, "notebooks", name), "utf8")).not.toMatch(
        /Not drawn|are left out|output_stderr/,
      );
  });

  test("the causes of a run with rivals are drawn as far as they were measured, and it says why no further", async () => {
    const [{ figures, page }] = await someNotebooksOf(join(SAMPLES, "format-1-tunnel"), "root-cause");
    expect(figures).toEqual(["cpu", "drops-and-queue"].map((name) => `figures/root-cause/${name}.pdf`));
    expect(page).toMatch(/no counts of packets: the kernel counts the rivals/);
    expect(page).toMatch(/left out: the kernel\S+ receive thread works for the rivals/);
    expect(page).not.toContain("Not drawn");
  });

  test("a stale summary is written anew, an edited notebook is kept, and the run's own Python is not run", async () => {
    const dir = runWithoutTrials();
    const stale = { compare: "client", trials: { ok: 4, failed: 0 }, comparisons: [] };
    writeFileSync(join(dir, "summary.json"), JSON.stringify(stale));
    const first = await notebooks("run", { cwd: join(dir, "..") });
    expect(readJson(dir, "summary.json")).toMatchObject({ compare: "client", trials: { ok: 0 } });
    expect(first.notebooks).toMatchObject([{ notebook: "overview.ipynb", kept: [], figures: [] }]);

    const folder = join(dir, "notebooks");
    const edited = readFileSync(join(folder, "overview.ipynb"), "utf8").replace("# Overview", "# Mine");
    writeFileSync(join(folder, "overview.ipynb"), edited);
    for (const module of ["pandas", "quicgap", "json", "runpy"])
      writeFileSync(join(folder, `${module}.py`), "raise SystemExit(9)");
    const second = await notebooks("..", { cwd: folder });
    expect(second.notebooks).toMatchObject([
      { notebook: "overview.fresh-1.ipynb", kept: ["overview.ipynb"] },
    ]);
    expect(readFileSync(join(folder, "overview.ipynb"), "utf8")).toBe(edited);
  });

  test("--open serves the notebooks on loopback behind a token, whatever the user's configuration", async () => {
    const [dir, home] = [runWithoutTrials(), newFolder()];
    const careless = 'c.IdentityProvider.token = ""\nc.ServerApp.token = ""\nc.ServerApp.ip = "127.0.0.2"\n';
    for (const name of ["server", "lab"]) writeFileSync(join(home, `jupyter_${name}_config.py`), careless);
    const env = { ...process.env, JUPYTER_CONFIG_DIR: home, JUPYTER_RUNTIME_DIR: home, BROWSER: "true" };
    const lab = startProgram([...QUICGAP, "notebooks", dir, "--open"], { env });
    try {
      const [, origin, token] = await until(() =>
        /(http:\/\/127\.0\.0\.1:\d+)\/lab\S*token=([0-9a-f]{48})/.exec(lab.output.stderr),
      );
      const url = `${origin}/api/contents/overview.ipynb`;
      expect((await fetch(url)).status).toBe(403);
      expect(await (await fetch(`${url}?token=${token}`)).json()).toMatchObject({ type: "notebook" });
      process.kill(lab.pid, "SIGINT");
      expect((await lab.done).status).toBe(0);
      await expect(fetch(url)).rejects.toThrow();
    } catch (error) {
      process.kill(lab.pid, "SIGTERM");
      throw error;
    }
  });
});

describe("setting Python up", () => {
  function attempt(env, words = ["notebooks", runWithoutTrials()]) {
    return startProgram([...QUICGAP, ...words], { env: { ...process.env, ...env } }).done;
  }

  function pretendedPython(answer) {
    const path = join(newFolder(), "python3");
    writeFileSync(path, `#!/bin/sh\necho '${JSON.stringify(answer)}'\n`);
    chmodSync(path, 0o755);
    return path;
  }

  test.each([
    ["absent", () => join(newFolder(), "none"), /is no Python 3/],
    ["too old", () => pretendedPython(["python3", 9, true]), /3\.10 or later, and python3 is 3\.9/],
    ["without venv", () => pretendedPython(["python3", 12, false]), /ensurepip[\s\S]*python3-venv/],
  ])("a Python that is %s is exit 3, with the cure", async (_, path, message) => {
    const { status, stderr } = await attempt({ QUICGAP_PYTHON: path() });
    expect([status, stderr]).toEqual([3, expect.stringMatching(message)]);
  });

  test("when pip fails, it says so and leaves no environment", async () => {
    const home = newFolder();
    const { status, stderr } = await attempt({ QUICGAP_HOME: home, PIP_NO_INDEX: "1", PIP_FIND_LINKS: home });
    expect([status, stderr]).toEqual([3, expect.stringMatching(/pip could not install[\s\S]*No matching/)]);
    expect(readdirSync(join(home, "quicgap-python"))).toEqual([]);
  });

  test("a folder that is no run is bad input, before Python is looked for", async () => {
    const { status, stderr } = await attempt({ QUICGAP_PYTHON: "none" }, ["notebooks", newFolder()]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("it has no run.json")]);
  });

  test("clean removes the environments", async () => {
    const home = newFolder();
    mkdirSync(join(home, "quicgap-python", "an-environment"), { recursive: true });
    expect((await attempt({ QUICGAP_HOME: home }, ["clean"])).status).toBe(0);
    expect(existsSync(join(home, "quicgap-python"))).toBe(false);
  });
});

test("the npm package holds the notebooks and the Python package, without its tests", () => {
  const packed = execFileSync("npm", ["pack", "--dry-run", "--json"], {
    cwd: packagePath(),
    encoding: "utf8",
  });
  const isOurs = (path) => /^(python|notebooks)\//.test(path);
  const tracked = execFileSync("git", ["ls-files"], { cwd: packagePath(), encoding: "utf8" }).split("\n");
  const needed = tracked.filter((path) => isOurs(path) && !/^python\/(tests|requirements-checks)/.test(path));
  const paths = JSON.parse(packed)[0].files.map(({ path }) => path);
  expect(paths.filter(isOurs).sort()).toEqual(needed.sort());
});
