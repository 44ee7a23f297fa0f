import { deferred } from "../../deferred.js";
import type { AdministeredHost } from "../host.js";
import type { LiveLink } from "../lab.js";
import type { LinkPlan } from "../link-plan.js";
import { stepsOf } from "../steps.js";
import { type Emulator, firewall, holdsPackets, startEmulator } from "./emulator.js";
import { shape } from "./shaper.js";

/** Sets a router's rate, delay and loss for one trial after another. */
export class RouterLink {
  private emulator?: Emulator;
  private failure?: Error;
  private rules = "*filter\nCOMMIT\n";

  constructor(private readonly router: AdministeredHost) {}

  async configure(plan: LinkPlan): Promise<LiveLink> {
    const { router } = this;
    const previous = this.emulator;
    this.emulator = undefined;
    await previous?.[Symbol.asyncDispose]();

    if (firewall(plan) !== this.rules) await router.administer(["iptables-restore"], firewall(plan));
    this.rules = firewall(plan);
    const steps = stepsOf(plan.link, plan.stretches);
    const [first] = steps;
    if (first === undefined) throw new Error("the link has no rate");
    await shape(router, first.buckets);

    const isNeeded = steps.length > 1 || holdsPackets(plan);
    const emulator = isNeeded ? await startEmulator(router, plan, steps) : undefined;
    this.emulator = emulator;
    const broken = deferred<Error>();
    void emulator?.ended.then((reason) => {
      if (this.emulator !== emulator) return;
      this.failure = reason;
      broken.resolve(reason);
    });
    return liveLink(plan, broken.promise, emulator);
  }

  /** Throws if the emulator ended before it was told to. */
  verify(): void {
    if (this.failure) throw this.failure;
  }
}

export function liveLink(
  plan: LinkPlan,
  broken = new Promise<Error>(() => {}),
  emulator?: Pick<Emulator, "start" | "report">,
): LiveLink {
  let startMs = performance.now();
  return {
    plan,
    broken,
    async start() {
      await emulator?.start();
      startMs = performance.now();
    },
    elapsedMs: () => performance.now() - startMs,
    report: async () => emulator?.report(),
  };
}
