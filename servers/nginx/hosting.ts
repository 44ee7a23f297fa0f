import { lineReader } from "../../harness/process.js";
import { type Hoster, type Hosting, hostedPort, PUBLIC_FOLDER } from "../../harness/serve/hosting.js";
import { authorityOf } from "../../harness/serve/sockets.js";
import { FOLDER, fairValues, type Setup } from "./configuration.js";
import { BINARY, layer } from "./nginx.js";
import { literal } from "./quoting.js";
import { replaySetup } from "./replay-setup.js";
import { fill } from "./template.js";
import { startedWorkers } from "./workers.js";

const OWN = { certificate: `${FOLDER}/own.pem`, key: `${FOLDER}/own.key` };
/** nginx opens its log by name, which works for a pipe but not for the socket that Node gives a child. */
const THROUGH_PIPE = ["bash", "-o", "pipefail", "-c", '"$@" | cat', "bash"];

/** A replay, with one more server for the files. */
export function hostingSetup({ settings, address, port, identity, mirrors }: Hosting): Setup {
  const socket = authorityOf(address, port);
  const origins = (mirrors?.places ?? []).map((place) => ({
    ...(mirrors?.identity ?? identity),
    hostname: place.hostname,
    address: socket.slice(0, socket.lastIndexOf(":")),
    port: hostedPort(place.port, port),
  }));
  // A replay finds a route by the port that it listens on, whichever the client has in its URL.
  const routes = (mirrors?.routes ?? []).map((route) => ({
    ...route,
    url: route.url.replace(/^https:\/\/[^/?#:]+(?=[/?#]|$)/, `$&:${port}`),
  }));
  const files = fill("hosting.conf", {
    ...OWN,
    socket,
    root: `/content/${PUBLIC_FOLDER}`,
    // A socket's options may be given only once.
    fair_socket: origins.some((origin) => origin.port === port) ? "" : fairValues(settings).fair_socket,
    for_browsers: fill("for-browsers.conf", {}).trim(),
  });
  const replay = { routes, advertisesHttp3: true, isRevisited: false };
  const { saved, unsaved } = replaySetup(settings, origins, replay, [files]);
  const names = [...new Set(origins.map(({ hostname }) => `server_name ${literal(hostname)};`))];
  const inEachReplay = [saved["nginx-locations.conf"], "access_log /dev/stdout witness;", ...names, ""];
  return {
    saved: { ...saved, "nginx-locations.conf": inEachReplay.join("\n") },
    unsaved: new Map([...unsaved, [OWN.certificate, identity.certificatePem], [OWN.key, identity.keyPem]]),
  };
}

export const nginxHoster: Hoster = {
  name: "nginx",
  layer,
  async start(host, hosting) {
    const { saved, unsaved } = hostingSetup(hosting);
    for (const [name, text] of Object.entries(saved)) await host.writeFile(`${FOLDER}/${name}`, text);
    for (const [path, text] of unsaved) await host.writeFile(path, text, 0o600);
    const started = host.start({
      name: "nginx",
      account: "sender",
      layer,
      argv: [...THROUGH_PIPE, BINARY, "-e", "stderr", "-c", `${FOLDER}/nginx.conf`],
      // Its master then keeps root's rights, and its worker is nobody.
      privileged: hosting.needsRoot,
      mounts: { "/content": hosting.contentFolder },
    });
    await startedWorkers(lineReader("nginx", started, started.stderr), 1);
    return started;
  },
};
