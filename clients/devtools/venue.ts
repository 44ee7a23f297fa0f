import { aesFactor } from "../../harness/lab/aes.js";
import { labFactors } from "../../harness/lab/factors.js";
import { mtuFactor } from "../../harness/lab/impairments.js";
import { keptAuthority } from "../../harness/lab/kept-authority.js";
import { FACTORS_OF } from "../../harness/lab/remote/machines.js";
import { REAL_FLAGS, realEndsOf, realVenue } from "../../harness/lab/remote/venue.js";
import { TCP_BUFFERS } from "../../harness/lab/tuning.js";
import type { Disclosure } from "../../harness/results/run.js";
import type { Levels } from "../../harness/study/factor.js";
import type { Catalog } from "../../harness/trial/catalog.js";
import { programsOf } from "../../harness/trial/catalog.js";
import type { Venue, VenueKind } from "../../harness/trial/venue.js";
import { applicantsOf, attachBrowsers, type EndpointOf } from "./browser-lab.js";
import { attachedChromium } from "./client.js";
import { parseEndpoint, SCHEME } from "./endpoint.js";
import { probesWithoutReceiver } from "./probes.js";

const SECOND_FLAG = "receiver-h3";

/** Factors that are set on the receiver's machine, or at both ends. */
const OF_RECEIVER = [...labFactors, aesFactor, mtuFactor]
  .map(({ name }) => name)
  .filter((name) => ![...FACTORS_OF.sender, TCP_BUFFERS.sender.factor].includes(name));

function disclose(isShaped: boolean): Disclosure {
  return {
    notes: [
      `The receiver is a browser on a machine where quicgap measures and sets nothing. ${isShaped ? "The link is made inside the sender, and the network's own delay and loss add to it." : "The link is the network as it is."}`,
    ],
    unequal: [
      "The browser's machine keeps its own socket buffers and offloads, which differ between TCP and UDP.",
    ],
  };
}

function whyNotInBrowser(settings: Levels, catalog: Catalog): string | undefined {
  const { client } = programsOf(catalog, settings);
  if (client !== attachedChromium) return `the receiver is a browser, and cannot run ${client.name}`;
  if (settings["browser-download"] === "manager")
    return "a browser elsewhere would save the file on its own disk, where quicgap cannot time it; use --browser-download fetch";
  const name = OF_RECEIVER.find((each) => each in settings);
  return name && `${name} cannot be set on the machine of a browser elsewhere`;
}

function withBrowser(catalog: Catalog, knowsAddress: boolean): Catalog {
  const { name } = attachedChromium;
  if (!catalog.clients.some((client) => client.name === name)) return catalog;
  return {
    ...catalog,
    workload: { ...catalog.workload, defaultClient: name },
    clients: catalog.clients.map((client) => (client.name === name ? attachedChromium : client)),
    probes: probesWithoutReceiver(catalog.probes, knowsAddress),
  };
}

/** The receiver is a running Chrome, and the sender a real host. */
export const devtoolsKind: VenueKind = {
  forms: { receiver: [`${SCHEME}HOST:PORT`] },
  flags: [
    ...REAL_FLAGS,
    {
      name: SECOND_FLAG,
      value: "where",
      help: `a second browser for HTTP/3 alone, beside a ${SCHEME} receiver`,
    },
  ],
  venueOf(ends): Venue | undefined {
    if (!ends.receiver?.startsWith(SCHEME)) return undefined;
    const hosts = realEndsOf(ends);
    if (hosts === undefined) return undefined;
    const first = parseEndpoint(ends.receiver);
    const named = parseEndpoint(ends[SECOND_FLAG] ?? ends.receiver);
    const second = named.name === first.name ? first : named;
    const endpointOf: EndpointOf = ({ protocol }) => (protocol === "h3" ? second : first);
    const real = realVenue(ends, hosts, {
      authority: keptAuthority,
      controlPorts: [first.port, second.port],
    });
    return {
      ...real,
      defaults: { ...real.defaults, "browser-download": "fetch" },
      lacksReceiver: true,
      disclose: () => disclose(hosts.shape !== undefined),
      whyNoExtraTrials: () => "that needs the receiver's machine, and this study's is a browser elsewhere",
      adapt: (catalog) => withBrowser(catalog, hosts.receiverAddress !== undefined),
      unsupported: (settings, catalog) =>
        whyNotInBrowser(settings, catalog) ?? real.unsupported(settings, catalog),
      async open(opening) {
        const applicants = applicantsOf(opening, endpointOf);
        return attachBrowsers(await real.open(opening), applicants, endpointOf, opening.stop);
      },
    };
  },
};
