import type { Lab } from "../../harness/lab/lab.js";
import type { Levels } from "../../harness/study/factor.js";
import type { Opening } from "../../harness/trial/venue.js";
import { type Admitted, type Applicant, admit } from "./admission.js";
import type { AttachedBrowser } from "./attached-browser.js";
import { browsersAt } from "./client.js";
import type { Endpoint } from "./endpoint.js";
import { joinedNeeds, needsOfCell, numberedOrigins } from "./needs.js";

export type EndpointOf = (settings: Levels) => Endpoint;

/** Where the lab is opened only to be described, the cells ask nothing of their browsers. */
export function applicantsOf(
  { catalog, cells, contentFolder }: Opening,
  endpointOf: EndpointOf,
): Applicant[] {
  return [...new Set(cells.map(endpointOf))].map((endpoint) => {
    const own = cells.filter((settings) => endpointOf(settings) === endpoint);
    const all =
      contentFolder === undefined
        ? []
        : own.map((cell) => needsOfCell(catalog.workload, cell, contentFolder));
    return { endpoint, needs: joinedNeeds(all) };
  });
}

function withBrowsers(lab: Lab, { browsers, leads }: Admitted, endpointOf: EndpointOf): Lab {
  const each = async (step: (browser: AttachedBrowser) => Promise<unknown>): Promise<void> =>
    void (await Promise.all(browsers.map(step)));
  const receiver = Object.assign(Object.create(lab.receiver), {
    reset: () => each((browser) => browser.closeTabs()),
  });
  browsersAt.set(receiver, (settings) => browsers.find(({ endpoint }) => endpoint === endpointOf(settings)));
  let configured: Levels = {};
  const { realNetwork } = lab;
  const changed: Partial<Lab> = {
    receiver,
    // A mirror's responses are dated by the browser's clock, or its cache would take the difference for their age.
    realNetwork: realNetwork && {
      ...realNetwork,
      clockOf: (end) => (end === "receiver" && leads.get(endpointOf(configured))) || realNetwork.clockOf(end),
    },
    configure(settings, plan) {
      configured = settings;
      return lab.configure(settings, plan);
    },
    async origins(wanted, end) {
      if (typeof wanted !== "number") return lab.origins(wanted, end);
      const origins = await lab.origins(numberedOrigins(wanted, configured), end);
      return origins.filter(({ isFallback }) => !isFallback);
    },
    async verify() {
      await lab.verify();
      await each((browser) => browser.verify());
    },
    async [Symbol.asyncDispose]() {
      await using _lab = lab;
      await each((browser) => browser[Symbol.asyncDispose]());
    },
  };
  // A spread would freeze the lab's getters, and call those that refuse.
  return Object.create(lab, Object.getOwnPropertyDescriptors(changed));
}

/** Gives a lab that has only a sender its receiver. It takes the lab over, also if it throws. */
export async function attachBrowsers(
  lab: Lab,
  applicants: readonly Applicant[],
  endpointOf: EndpointOf,
  stop: AbortSignal,
): Promise<Lab> {
  try {
    const [origin] = await lab.origins(1);
    const welcome = { address: origin?.address ?? "", publicKeyHash: lab.trust.publicKeyHash };
    return withBrowsers(lab, await admit(applicants, welcome, stop), endpointOf);
  } catch (error) {
    await lab[Symbol.asyncDispose]();
    throw error;
  }
}
