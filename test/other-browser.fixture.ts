import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buildOf } from "../clients/chromium/launch.js";
import { packagePath } from "../harness/package-root.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { newFolder, QUICGAP, startProgram, trialsIn, until } from "./quicgap.fixture.js";

export const PHONE_ADDRESS = "192.0.2.2";
export const USERS_TAB = "data:text/html,<title>the user's own</title>";

/** It lasts until the test file ends. */
async function newNamespace() {
  const holder = startProgram([
    "unshare",
    "--net",
    "sh",
    "-c",
    "ip link set lo up && echo && exec sleep 3600",
  ]);
  await until(() => holder.output.stdout !== "");
  const enter = ["nsenter", `--net=/proc/${holder.pid}/ns/net`];
  const run = (...argv) => execFileSync("nsenter", [enter[1], ...argv], { encoding: "utf8" });
  return { pid: holder.pid, enter, run };
}

/** Two machines on a cable, with no way out. quicgap runs on the desk's, and knows nothing of the phone's. */
export async function deskAndPhone() {
  const [desk, phone] = await Promise.all([newNamespace(), newNamespace()]);
  desk.run(..."ip link add lan type veth peer name wlan netns".split(" "), String(phone.pid));
  desk.run(
    "sh",
    "-c",
    "ip address add 192.0.2.1/24 dev lan && ip link set lan up && ip route add default dev lan",
  );
  phone.run("sh", "-c", `ip address add ${PHONE_ADDRESS}/24 dev wlan && ip link set wlan up`);
  return { desk, phone };
}

export async function forwardPort(phone, port, browserPort, ...refusedMethod) {
  const script = [process.execPath, packagePath("test", "port-forward.fixture.js"), PHONE_ADDRESS];
  const started = startProgram([...phone.enter, ...script, `${port}`, `${browserPort}`, ...refusedMethod]);
  await until(() => started.output.stdout !== "");
  return `devtools://${PHONE_ADDRESS}:${port}`;
}

/** The toolbox's full Chromium, started as a user would. */
export async function startBrowser(phone, port, flags) {
  const { layer, binary } = buildOf({ "chromium.build": "full" });
  const own = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--no-first-run",
    "--user-data-dir=/tmp/profile",
  ];
  const argv = [binary, ...own, `--remote-debugging-port=${port}`, ...flags, USERS_TAB];
  const started = startProgram([...phone.enter, ...enterLayer({ layer, argv })]);
  await until(() => started.output.stderr.includes("DevTools listening"));
  const list = `fetch("http://127.0.0.1:${port}/json/list").then((all) => all.text()).then(console.log)`;
  return {
    tabs: () =>
      JSON.parse(phone.run(process.execPath, "-e", list)).flatMap(({ type, title }) =>
        type === "page" ? title.replace("&#39;", "'") : [],
      ),
    async end() {
      process.kill(started.pid, "SIGKILL");
      await started.done;
    },
  };
}

export function startAt(desk, words) {
  return startProgram([...desk.enter, ...QUICGAP, ...words.split(" ")]);
}

export async function studyAt(desk, words) {
  const dir = join(newFolder(), "run");
  const result = await startAt(desk, `${words} --out ${dir}`).done;
  return { ...result, dir, trials: trialsIn(dir) };
}

/** The flags that an error gives for each browser, as a shell would pass them on. */
export function flagsIn(stderr) {
  const lines = stderr.split("\n").filter((line) => /^\s*--enable-automation /.test(line));
  return lines.map((line) =>
    execFileSync("xargs", ["printf", "%s\\n"], { input: line, encoding: "utf8" }).trim().split("\n"),
  );
}
