import { rivalCountOf } from "../../fairness/factors.js";
import { hookFactors } from "../../scripts/hooks.js";
import type { Factor, Levels } from "../../study/factor.js";
import { inputPathOf } from "../../study/input-factor.js";
import type { BuildFactor } from "../../study/input-program.js";
import { type Catalog, programsOf } from "../../trial/catalog.js";
import type { Server } from "../../trial/server.js";
import { isTunnelled } from "../../tunnel/factors.js";
import { tcpCcOf } from "../tcp-cc.js";
import { CONGESTION_CONTROLS } from "./guest-setup.js";
import { IMAGE_SERVER } from "./image-server.js";

/** Each sets the sender's kernel or the server, or is proved by the server's log. */
const BEYOND_AN_IMAGE = ["tcp-cc", "tcp-wmem", "offloads", "tso", "gso", "cipher", "tls", "aes"];

function isBuildFactor(factor: Factor): factor is BuildFactor<unknown> {
  return "isOwn" in factor;
}

function whyNoGuest(settings: Levels, { isOutside, workload }: Catalog): string | undefined {
  if (isOutside) return "a server at a URL is outside the lab, so no guest can run it";
  if (workload.isBareTcp || isTunnelled(settings)) return "tunnels and their workload do not run in a guest";
  if (workload.serving?.(settings).uploadFolder !== undefined)
    return "in an upload the sender is the client, and a guest runs only the server";
  if (rivalCountOf(settings) > 0)
    return "the rivals' server would share the guest, and be charged to the sender";
  if (workload.name === "download" && "duration" in settings)
    return "a download with a duration has a file that no guest can cache, so it would time the shared folder";
  if (hookFactors.some(({ name }) => inputPathOf(settings[name] ?? "") !== undefined))
    return "--before and --after run at the server's end too, and a guest has none of this machine's programs";
  return undefined;
}

function whyNoLinux(settings: Levels, server: Server): string | undefined {
  if (server.isUsers || server.factors.some((factor) => isBuildFactor(factor) && factor.isOwn(settings)))
    return "a server of your own needs this machine's files, and the guest has only the toolbox; boot it with --vm-image";
  if (CONGESTION_CONTROLS.includes(tcpCcOf(settings))) return undefined;
  return `the guest's TCP has no ${tcpCcOf(settings)}, only ${CONGESTION_CONTROLS.join(", ")}`;
}

function whyNoImage(settings: Levels, server: Server, { workload }: Catalog): string | undefined {
  if (server.name !== IMAGE_SERVER)
    return `with --vm-image the image is the server, so ${server.name} cannot be`;
  const factor = BEYOND_AN_IMAGE.find((name) => name in settings);
  if (factor !== undefined) return `quicgap can neither set nor check ${factor} inside an image`;
  if (workload.name === "download" && Number(settings.parallel ?? 1) > 1)
    return "each parallel download has an address of its own, and an image has one";
  return undefined;
}

export function whyNotInVm(settings: Levels, catalog: Catalog, isImage: boolean): string | undefined {
  const { server } = programsOf(catalog, settings);
  return (
    whyNoGuest(settings, catalog) ??
    (isImage ? whyNoImage(settings, server, catalog) : whyNoLinux(settings, server))
  );
}
