import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { allProcesses } from "../bench/process-tree.js";
import { allLayers } from "../cli/toolbox-layers.js";
import { layerPath } from "../harness/toolbox/layer.js";
import {
  newFolder,
  QUICGAP,
  quicgap,
  readJson,
  startProgram,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";
import { HOSTS, startHosts, stateOf } from "./real-hosts.fixture.js";

const HOST_FLAGS = "--sender ssh://alpha --receiver ssh://beta";
const ENDS = `${HOST_FLAGS} --sender-address 192.0.2.2`;
const SHAPED = `${HOST_FLAGS} --shape eth1`;

let lab;
let pristine;

const states = () => HOSTS.map((name) => stateOf(lab[name]));

function start(words, { at = lab.desk, env = {} } = {}) {
  return startProgram([...at.enter, ...QUICGAP, ...words.split(" ")], { env: { ...lab.env, ...env } });
}

function begin(words, options) {
  const dir = join(newFolder(), "run");
  return { ...start(`${words} --out ${dir}`, options), dir };
}

/** One round, in which every trial has to be confirmed. */
async function confirmed(words, options) {
  const { done, dir } = begin(`${words} --rounds 1`, options);
  const { status, stderr } = await done;
  expect(status, stderr).toBe(0);
  const trials = trialsIn(dir);
  expect(trials).not.toEqual([]);
  for (const { observedProtocol, factors, witnesses } of trials) {
    expect(observedProtocol).toBe(factors.protocol);
    expect(witnesses.length).toBeGreaterThan(1);
  }
  return { dir, stderr, trials };
}

/** The processes on a host's network, but for its sshd and what keeps its namespaces. */
function workOn(host) {
  const networkOf = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/ns/net`);
    } catch {
      return undefined;
    }
  };
  return allProcesses().filter(
    ({ pid, name }) => networkOf(pid) === networkOf(host.pid) && pid !== host.pid && !name.startsWith("sshd"),
  );
}

/** So that only the first test waits for a copy. */
function linkOtherLayers(host) {
  const there = join(host.cache, "quicgap-layers");
  const missing = allLayers()
    .map(layerPath)
    .filter((path) => /\/(chromium|quiche|capture|tcpdump)-\w+$/.test(path));
  for (const path of missing.filter((each) => !existsSync(join(there, basename(each)))))
    execFileSync("cp", [statSync(path).dev === statSync(there).dev ? "-al" : "-a", path, there]);
}

/** A library that sets the time of day of the programs which load it. */
function shiftedClock(seconds) {
  const path = join(newFolder(), "shifted.so");
  const source = `#define _GNU_SOURCE
    #include <sys/syscall.h>
    #include <sys/time.h>
    #include <time.h>
    #include <unistd.h>
    int clock_gettime(clockid_t id, struct timespec *t) {
      int status = syscall(SYS_clock_gettime, id, t);
      if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE) t->tv_sec += ${seconds};
      return status;
    }
    int gettimeofday(struct timeval *t, void *zone) { syscall(SYS_gettimeofday, t, zone); t->tv_sec += ${seconds}; return 0; }
    time_t time(time_t *to) { struct timeval t; gettimeofday(&t, 0); return to ? *to = t.tv_sec : t.tv_sec; }`;
  execFileSync("cc", ["-shared", "-fPIC", "-o", path, "-x", "c", "-"], { input: source });
  return path;
}

describe.skipIf(withoutRoot)("two hosts over SSH", () => {
  let folder;

  beforeAll(async () => {
    // On a disk, for the layers, and not in a home folder, which the hosts' ordinary user may not enter.
    folder = mkdtempSync("/var/tmp/quicgap-hosts-");
    lab = await startHosts(folder);
    pristine = states();
  });

  afterAll(() => {
    lab?.stop();
    rmSync(folder, { recursive: true, force: true });
  });

  afterEach(async () => {
    await until(() => HOSTS.every((name) => workOn(lab[name]).length === 0));
    expect(states()).toEqual(pristine);
  });

  it("copies the toolbox once, shapes the link, records the cards and brings the evidence back", async () => {
    const { dir, stderr, trials } = await confirmed(`download ${SHAPED} --link 50mbit --rtt 20ms --size 4MB`);
    expect(stderr.match(/of the toolbox to \w+/g)).toEqual([
      "of the toolbox to alpha",
      "of the toolbox to beta",
    ]);
    for (const { id, metrics } of trials) {
      expect(metrics.goodputMbps).toBeLessThan(50);
      expect(metrics.handshakeMs).toBeGreaterThan(20);
      expect(metrics.wirePackets).toBeGreaterThan(4e6 / 1500);
      expect(metrics.meanPacketBytes).toBeLessThanOrEqual(1514);
      for (const name of ["receiverCpuS", "receiverNapiCpuS", "senderCpuS"])
        expect(metrics[name], name).toBeGreaterThan(0);
      expect(readFileSync(join(dir, "raw", id, "access.log"), "utf8")).toContain('"bodyBytes":4000000');
    }
    const { hosts } = readJson(dir, "run.json").environment;
    expect(hosts.receiver.card).toMatchObject({ device: "eth1", driver: "veth", mtu: 1500 });
    expect(
      HOSTS.map((_, index) => Object.values(hosts)[index].card.offloads["generic-receive-offload"]),
    ).toEqual([false, true]);
    expect(readFileSync(join(dir, "report.html"), "utf8")).toMatch(/receiver(&#39;|')s offloads/);

    const bundle = join(newFolder(), "bundle.tar.gz");
    expect((await quicgap(`report ${dir} --bundle ${bundle}`)).status).toBe(0);
    const shared = execFileSync("tar", ["-xzOf", bundle], { encoding: "utf8", maxBuffer: 1e8 });
    expect(shared).toContain("ssh://HOST");
    expect(shared).not.toMatch(/ssh:\/\/(alpha|beta)|192\.0\.2\.2\b/);
  });

  it("shapes nothing unless it is told to, and does not claim a link that it did not make", async () => {
    const run = begin(`download ${ENDS} --size 2MB --rounds 1`);
    const qdiscs = new Set();
    const watching = setInterval(() => qdiscs.add(lab.alpha.run("tc qdisc show")), 200);
    const { status, stderr } = await run.done.finally(() => clearInterval(watching));
    expect(status, stderr).toBe(0);
    expect(qdiscs.size).toBe(1);
    expect(stderr).not.toContain("of the toolbox");
    for (const { factors, absent } of trialsIn(run.dir)) {
      expect(factors.link).toBe("unshaped");
      expect(absent.linkDrops).toContain("cannot be seen");
    }
    const refused = await begin(`download ${ENDS} --link 200mbit`).done;
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("needs --shape") });
  });

  it("gives the same figures when the three clocks are hours apart", async () => {
    const layers = readdirSync(join(lab.alpha.cache, "quicgap-layers")).map((name) =>
      join(lab.alpha.cache, "quicgap-layers", name),
    );
    const behind = shiftedClock(-7200);
    for (const layer of layers) {
      execFileSync("cp", [behind, join(layer, "etc", "shifted.so")]);
      writeFileSync(join(layer, "etc", "ld.so.preload"), "/etc/shifted.so\n");
    }
    const options = { env: { LD_PRELOAD: shiftedClock(3600) } };
    try {
      const sized = await confirmed(
        `download ${SHAPED} --link 20mbit --size 1MB --direction down,up --protocol h3`,
        options,
      );
      const timed = await confirmed(
        `download ${SHAPED} --link 20mbit --duration 400ms --protocol h3`,
        options,
      );
      for (const { metrics } of [...sized.trials, ...timed.trials]) {
        // 1 MB takes 400 ms at that rate.
        expect(metrics.durationMs).toBeGreaterThan(390);
        expect(metrics.durationMs).toBeLessThan(30_000);
        expect(metrics.receiverNapiCpuS).toBeGreaterThan(0);
      }
      const { id } = sized.trials.find(({ factors }) => factors.direction === "up");
      const [, curlTimeS] = /finished (\S+)/.exec(
        readFileSync(join(sized.dir, "raw", id, "curl.log"), "utf8"),
      );
      expect(curlTimeS - Date.now() / 1000).toBeCloseTo(-7200, -3);
    } finally {
      for (const layer of layers) rmSync(join(layer, "etc", "ld.so.preload"));
    }
  });

  it("sets the hosts' offloads, TCP and CPUs where a factor asks, and captures the trial's packets alone", async () => {
    for (const name of HOSTS) linkOtherLayers(lab[name]);
    const factors = "--offloads off --tcp-cc reno --receiver-cpu 80% --tcp-rmem 1MB --parallel 2";
    const { trials } = await confirmed(
      `download ${SHAPED} --link 100mbit --rtt 10ms --size 4MB --protocol h2 ${factors} --capture`,
    );
    expect(trials.find(({ purpose }) => purpose === "capture").metrics.packetRttMs).toBeGreaterThan(10);
  });

  it("runs the other workloads", async () => {
    const web = await confirmed(`web ${ENDS} --site sample`);
    for (const { metrics } of web.trials) expect(metrics.missingObjectCount).toBe(0);
    await confirmed(
      `video ${SHAPED} --link 4g-walking-1 --rtt 20ms --ladder 1+2+4mbit --chunk 1s --duration 3s --protocol h3`,
    );
    await confirmed(`requests ${ENDS} --requests 200 --connections 2 --protocol h3`);
  });

  it("takes this machine as an end, with SSH on the interface that is shaped", async () => {
    const { trials } = await confirmed(
      "download --sender ssh://alpha-by-data --shape eth1 --link 20mbit --size 1MB",
      { at: lab.beta },
    );
    for (const { metrics } of trials) expect(metrics.goodputMbps).toBeLessThan(20);
  });

  it("works through sudo, with both hosts behind NAT", async () => {
    const sudoers = join(folder, "sudoers");
    writeFileSync(sudoers, "Defaults !fqdn, !syslog, use_pty\nplain ALL=(ALL) NOPASSWD: ALL\n", {
      mode: 0o440,
    });
    lab.alpha.run(`mount --bind ${sudoers} /etc/sudoers; chmod a+w ${lab.alpha.cache}/quicgap-ends`);
    lab.between.run(`tool iptables -t nat -A PREROUTING -d 203.0.113.2 -j DNAT --to-destination 192.0.2.2
      tool iptables -t nat -A POSTROUTING -s 198.51.100.2 -j SNAT --to-source 203.0.113.3`);
    try {
      const ends =
        "--sender ssh://alpha-as-plain --sender-address 203.0.113.2 --receiver ssh://beta --shape eth1";
      // The factor's effect is read from the sender's sockets, which it has only if the route was to the right address.
      const { trials } = await confirmed(`download ${ends} --link 20mbit --size 1MB --tcp-cc reno`);
      for (const { metrics } of trials) expect(metrics.goodputMbps).toBeLessThan(20);
    } finally {
      lab.alpha.run("umount /etc/sudoers");
      lab.between.run("tool iptables -t nat -F");
    }
  });

  it.each([
    ["--sender ssh://nowhere", /no connection to nowhere: it cannot be reached\n.*unreachable/],
    ["--sender ssh://refusing", /no connection to refusing: it refused the login/],
    ["--sender ssh://impostor", /no connection to impostor: its host key is unknown or has changed/],
    ["--sender ssh://alpha-as-plain", /no root on alpha-as-plain/],
    ["--sender ssh://alpha --shape eth7", /alpha has no interface eth7/],
    ["--sender ssh://beta", /beta and beta are the same machine/],
    [
      "--sender ssh://alpha",
      /beta does not reach TCP port 443 of alpha at 10\.9\.1\.2.*\n.*--sender-address/,
    ],
  ])("names the host and the cause: %s", async (ends, message) => {
    const run = begin(`download --receiver ssh://beta ${ends} --size 1MB`);
    expect(await run.done).toMatchObject({ status: 3, stderr: expect.stringMatching(message) });
    expect(existsSync(run.dir)).toBe(false);
  });

  it("says what a firewall has to let in when the link is shaped", async () => {
    lab.alpha.run("tool iptables -A INPUT -i qg+ -j DROP");
    const result = await begin(`download ${SHAPED} --size 1MB`).done;
    lab.alpha.run("tool iptables -F");
    expect(result).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/firewall of alpha accept qg\+/),
    });
  });

  it("gives no packet counts for a transfer that went on while a distant host was told to stop", async () => {
    const slow = join(newFolder(), "slow.cjs");
    writeFileSync(
      slow,
      `const far = require("net").connect(22, process.argv[2]).setNoDelay().on("close", () => process.exit());
      process.stdin.on("data", (bytes) => setTimeout(() => far.write(bytes), 60)).on("end", () => setTimeout(() => far.end(), 60));
      far.pipe(process.stdout);`,
    );
    const configuration = join(newFolder(), "ssh_config");
    const usual = readFileSync(lab.env.QUICGAP_SSH_CONFIG, "utf8");
    writeFileSync(configuration, `Host beta\n  ProxyCommand ${process.execPath} ${slow} %h\n${usual}`);
    const words = `download ${SHAPED} --link 20mbit --duration 500ms --protocol h2`;
    const { trials } = await confirmed(words, { env: { QUICGAP_SSH_CONFIG: configuration } });
    expect(trials[0].metrics.goodputMbps).toBeLessThan(20);
    expect(trials[0].absent).toMatchObject({
      wireMbps: expect.stringContaining("too long after"),
      linkUsePercent: expect.any(String),
    });
  });

  it("names a host whose disk is too small", async () => {
    lab.beta.run(`mount -t tmpfs -o size=10m small ${lab.beta.cache}`);
    const result = await begin(`download ${SHAPED} --size 1MB`).done;
    lab.beta.run(`umount ${lab.beta.cache}`);
    expect(result).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/beta has 10 MB free in .*, and the study needs/),
    });
  });

  describe("in the middle of a run", () => {
    async function underWay() {
      const run = begin(
        `download ${SHAPED} --link 10mbit --size 1MB --offloads off --receiver-cpu 90% --rounds 2`,
      );
      await until(
        () => trialsIn(run.dir).length > 0 && workOn(lab.beta).some(({ name }) => name === "quicgap-sink"),
      );
      expect(states()).not.toEqual(pristine);
      return run;
    }

    it("a pulled cable ends it, the host restores itself, and it resumes", async () => {
      const run = await underWay();
      lab.desk.run("ip route add blackhole 10.9.1.2/32");
      const result = await run.done;
      await until(() => workOn(lab.alpha).length === 0);
      lab.desk.run("ip route delete blackhole 10.9.1.2/32");
      expect(result).toMatchObject({
        status: 3,
        stderr: expect.stringMatching(/connection to alpha is lost[\s\S]*quicgap resume/),
      });
      expect(states()).toEqual(pristine);
      const kept = trialsIn(run.dir);
      expect((await start(`resume ${run.dir}`).done).status).toBe(0);
      expect(trialsIn(run.dir).slice(0, kept.length)).toEqual(kept);
      expect(trialsIn(run.dir).map(({ status }) => status)).toEqual(["ok", "ok", "ok", "ok"]);
    });

    it("the hosts are restored when quicgap is killed", async () => {
      const run = await underWay();
      process.kill(run.pid, "SIGKILL");
      expect((await run.done).signal).toBe("SIGKILL");
    });

    it("a host is restored when quicgap's part there is killed", async () => {
      const run = await underWay();
      process.kill(workOn(lab.alpha).find(({ command }) => /^node \/mnt\//.test(command)).pid, "SIGKILL");
      expect(await run.done).toMatchObject({
        status: 3,
        stderr: expect.stringContaining("connection to alpha is lost"),
      });
      expect(trialsIn(run.dir).filter(({ status }) => status !== "ok")).toEqual([]);
    });
  });
});
