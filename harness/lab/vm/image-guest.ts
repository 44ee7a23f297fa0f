import { setTimeout as sleep } from "node:timers/promises";
import { lastWordsOf } from "../../process.js";
import type { Levels } from "../../study/factor.js";
import { baseLayer } from "../../toolbox/layer.js";
import { type Host, SCRATCH } from "../host.js";
import type { Origin } from "../lab.js";
import type { Link } from "../link.js";
import { protocolLabel } from "../protocol.js";
import type { EndReading } from "../read-back.js";
import type { Guest, Platform } from "./guest.js";
import type { Image } from "./image-files.js";
import { IMAGE_ADDRESSES, startDhcp, startVirtioFs } from "./image-services.js";
import { Machine } from "./machine.js";
import { filledIn } from "./options.js";
import { SHARE } from "./qemu-arguments.js";
import { wireTap } from "./tap.js";

const CERTS = `${SCRATCH}/certs`;
const CURL_FLAGS: Readonly<Record<string, string>> = { h1: "--http1.1", h2: "--http2", h3: "--http3-only" };
const CURL_DISTRUSTS = 60;
const PAUSE_MS = 100;

/** Undefined if it gave an answer of any status. It asks over the TAP device, and not across the link. */
async function whyNoAnswer(
  host: Host,
  { hostname, address }: Origin,
  protocol: string,
): Promise<string | undefined> {
  const argv = [
    ...[
      "curl",
      "--silent",
      "--show-error",
      CURL_FLAGS[protocol] ?? "",
      "--max-time",
      "5",
      "--output",
      "/dev/null",
    ],
    ...["--cacert", `${CERTS}/ca.pem`, "--resolve", `${hostname}:443:${address}`, `https://${hostname}/`],
  ];
  const curl = host.start({ name: "curl", account: "harness", layer: baseLayer, argv });
  const status = await curl.exited;
  if (status === CURL_DISTRUSTS)
    throw new Error("it serves another certificate than the share's certs/cert.pem");
  return status === 0 ? undefined : lastWordsOf(curl.log());
}

/** A user's image, which is its own server. Like any server it starts afresh for each trial, and ends with it. */
export class ImageGuest implements Guest {
  readonly host: Host;
  readonly versions: Image["versions"];
  private machine?: Machine;

  private constructor(
    private readonly platform: Platform,
    private readonly image: Image,
  ) {
    this.host = platform.hypervisor;
    this.versions = image.versions;
  }

  static async open(platform: Platform, image: Image): Promise<ImageGuest> {
    await wireTap(platform.hypervisor, IMAGE_ADDRESSES);
    return new ImageGuest(platform, image);
  }

  get console(): string {
    return this.machine?.console ?? "";
  }

  async release(): Promise<void> {}

  async prepare({ protocol = "" }: Levels, { mtu }: Link): Promise<{ death: Promise<Error> }> {
    const { hypervisor, local, accelerator, memoryBytes, bootLimitMs, opening } = this.platform;
    const [origin] = await local.origins(1);
    if (origin === undefined || opening.contentFolder === undefined)
      throw new Error("there is nothing to serve");
    const certs = {
      "cert.pem": origin.certificatePem,
      "priv.key": origin.keyPem,
      "ca.pem": local.trust.authorityPem,
    };
    for (const [name, pem] of Object.entries(certs)) await hypervisor.writeFile(`${CERTS}/${name}`, pem);
    const share = { [`${SHARE}/www`]: opening.contentFolder, [`${SHARE}/certs`]: CERTS };
    const [virtioFsSocket] = await Promise.all([
      startVirtioFs(hypervisor, share),
      startDhcp(hypervisor, mtu),
    ]);

    const { title, kernel, disk, mounts } = this.image;
    const values = { ...IMAGE_ADDRESSES, hostname: origin.hostname, protocol };
    const plan = {
      ...{ title, disk, mtu, memoryBytes, virtioFsSocket },
      cpuCount: hypervisor.cores.sender.length,
      kernel: kernel && { ...kernel, commandLine: filledIn(kernel.commandLine, values) },
      mounts: { ...mounts, ...share },
    };
    const machine = new Machine(hypervisor, plan, accelerator);
    this.machine = machine;

    let isWaiting = true;
    let silence: string | undefined = "no request got an answer";
    const untilItAnswers = async (): Promise<void> => {
      for (; isWaiting && silence !== undefined; await sleep(PAUSE_MS))
        silence = await whyNoAnswer(hypervisor, origin, protocol);
    };
    const late = (): string =>
      `it did not answer ${protocolLabel(protocol)} at ${origin.address}:443 (${silence})`;
    await machine.boot(untilItAnswers(), bootLimitMs, late, opening.stop).finally(() => {
      isWaiting = false;
    });
    return { death: machine.ended.then((cause) => machine.failure("died", cause)) };
  }

  async readBack(): Promise<EndReading> {
    return {};
  }

  /** Its death fails one trial, as any server's does. */
  async verify(): Promise<void> {}
}
