import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { enterLayer } from "../harness/toolbox/container.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import { newFolder, startProgram, until } from "./quicgap.fixture.js";

export const PROTOCOLS = [
  ["2", "--http2"],
  ["3", "--http3-only"],
];

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The toolbox's curl, which trusts this certificate alone. Without one it takes any. */
async function curlAfter(prefix, trustedPem, args) {
  const folder = newFolder();
  writeFileSync(join(folder, "body"), "");
  writeFileSync(join(folder, "ca.pem"), trustedPem ?? "");
  const argv = [
    ...["curl", "--silent", "--max-time", "60", "--output", "/scratch/body", "--write-out", "%{json}"],
    ...(trustedPem ? ["--cacert", "/scratch/ca.pem"] : ["--insecure"]),
    ...args,
  ];
  const { stdout } = await startProgram([
    ...prefix,
    ...enterLayer({ layer: baseLayer, argv }, ["--bind", folder, "/scratch"]),
  ]).done;
  const {
    http_version: version,
    http_code: status,
    content_type: type,
    errormsg: error,
  } = JSON.parse(stdout);
  return { version, status, type, error, body: readFileSync(join(folder, "body")) };
}

export function curl(trustedPem, ...args) {
  return curlAfter([], trustedPem, args);
}

/** A network with no way out, for the running test. `enter` goes before a command. */
export async function privateNetwork(address) {
  const script = 'ip link set lo up && ip address add "$0" dev lo && echo up && exec sleep 1h';
  const keeper = startProgram(["unshare", "--net", "sh", "-c", script, address]);
  onTestFinished(() => void process.kill(keeper.pid));
  await until(() => keeper.output.stdout);
  const enter = ["nsenter", `--net=/proc/${keeper.pid}/ns/net`];
  return { enter, curl: (trustedPem, ...args) => curlAfter(enter, trustedPem, args) };
}
