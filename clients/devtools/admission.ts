import { InputError, MachineError, messageOf } from "../../harness/errors.js";
import type { ClockLead } from "../../harness/lab/remote/clock.js";
import { AttachedBrowser } from "./attached-browser.js";
import type { Endpoint } from "./endpoint.js";
import type { Needs } from "./needs.js";
import { AUTOMATION_FLAG, faultsOf, flagsText, startFlags, type Welcome } from "./start-flags.js";

export interface Applicant {
  readonly endpoint: Endpoint;
  readonly needs: Needs;
}

export interface Admitted {
  readonly browsers: readonly AttachedBrowser[];
  /** Of those that will load a mirror. */
  readonly leads: ReadonlyMap<Endpoint, ClockLead>;
}

function noTab({ name }: Endpoint, error: unknown): never {
  throw new MachineError(`the browser at ${name} could not open a tab: ${messageOf(error)}`);
}

async function requireFit(browser: AttachedBrowser, needs: Needs, welcome: Welcome): Promise<void> {
  const { name } = browser.endpoint;
  if (needs.isMirror && !browser.hasContexts)
    throw new InputError(
      `the browser at ${name} cannot make a fresh profile, which a mirrored site needs`,
      "In the user's own, no visit would be a first one, and the mirror would write to the real site's cache and storage.",
      "Chrome on Android is such a browser. `download` and `video` work there.",
    );
  const argv = await browser.commandLine();
  const faults = argv ? faultsOf(argv, needs, welcome) : [`without ${AUTOMATION_FLAG}`];
  if (faults.length > 0) throw new MachineError(`the browser at ${name} was started ${faults.join(", ")}`);
}

function requireAlike([first, ...others]: readonly AttachedBrowser[]): void {
  const other = others.find(({ version }) => JSON.stringify(version) !== JSON.stringify(first?.version));
  if (first && other)
    throw new InputError(
      `${first.endpoint.name} is ${first.version.product} and ${other.endpoint.name} another browser, ${other.version.product}`,
      "Their difference would be taken for the protocols'. Start the same one twice.",
    );
}

function instructions({ endpoint, needs }: Applicant, welcome: Welcome): string[] {
  return [
    `Start the browser for ${endpoint.name} with a --user-data-dir of its own, a --remote-debugging-port, and:`,
    flagsText(startFlags(needs, welcome)),
  ];
}

/** Attaches to each browser and checks it. If the fault is in how one was started, the error has the flags of all. */
export async function admit(
  applicants: readonly Applicant[],
  welcome: Welcome,
  stop: AbortSignal,
): Promise<Admitted> {
  const browsers: AttachedBrowser[] = [];
  const leads = new Map<Endpoint, ClockLead>();
  try {
    for (const { endpoint, needs } of applicants) {
      const browser = await AttachedBrowser.at(endpoint, stop);
      browsers.push(browser);
      await requireFit(browser, needs, welcome);
      if (needs.isMirror)
        leads.set(endpoint, await browser.clockLead().catch((error) => noTab(endpoint, error)));
    }
    requireAlike(browsers);
    return { browsers, leads };
  } catch (error) {
    await Promise.all(browsers.map((browser) => browser[Symbol.asyncDispose]()));
    if (!(error instanceof MachineError)) throw error;
    throw new MachineError(
      error.message,
      ...applicants.flatMap((applicant) => instructions(applicant, welcome)),
      "docs/other-browsers.md has the steps for Android, macOS and Windows.",
    );
  }
}
