import { MachineError, messageOf, UnsupportedError } from "../errors.js";
import { watchAll } from "../probes/watch-all.js";
import { EvidenceBuffer } from "../results/evidence.js";
import type { Trial } from "../results/trial.js";
import { type Hooks, startHooks } from "../scripts/hooks.js";
import type { PlannedTrial } from "../study/plan.js";
import { unlessAborted, within } from "../waiting.js";
import { programsOf, schemaOf } from "./catalog.js";
import { timeAt } from "./clocks.js";
import { checkEffects } from "./effects.js";
import { hear } from "./hearing.js";
import { type Measured, measure, UNMEASURED } from "./measure.js";
import type { Proof } from "./proof.js";
import { isOut, progressOf, STALL_LIMIT_MS, watchForStall } from "./stall.js";
import { type EnteredTrial, enterTrial, type Stage } from "./trial-context.js";
import type { TrialScope } from "./trial-host.js";

export type { Stage };

/** Beyond the client's usual start: room for a cold disk, and for a browser that is slow to go idle. */
const START_LIMIT_MS = 45_000;
const SERVER_QUIET_MS = 8;

interface Outcome extends Proof {
  readonly soFar: Measured;
  readonly isUnsupported?: boolean;
}

async function conduct(
  { catalog, contentFolder }: Stage,
  trial: EnteredTrial,
  signal: AbortSignal,
): Promise<Outcome> {
  const { client, server } = programsOf(catalog, trial.settings);
  const replay = catalog.workload.replay?.(
    trial.settings,
    contentFolder,
    timeAt(trial, trial.places.client.end),
  );
  const startLimitMs = START_LIMIT_MS + 3 * client.startMs;
  await within(trial.openTunnel(), START_LIMIT_MS, "the tunnel did not come up in time");
  const listening = trial.origins.map((origin) => ({
    ...origin,
    address: origin.ownAddress ?? origin.address,
  }));
  const [serving, transfer] = await Promise.all([
    within(
      server.start({ ...trial, origins: listening }, contentFolder, replay),
      START_LIMIT_MS,
      `${server.name} did not start in time`,
    ),
    within(
      catalog.workload.prepare(trial, client, contentFolder, server),
      startLimitMs,
      `${client.name} did not start in time`,
    ),
  ]);
  if (serving.served === undefined && !catalog.isOutside) await trial.watchWire();
  const stalled = new Error(`${client.name} made no progress for ${STALL_LIMIT_MS / 1000} s`);
  if (transfer.rehearse) {
    using _watchdog = watchForStall(progressOf(transfer, trial.lab), () => trial.fail(stalled));
    await unlessAborted(transfer.rehearse(serving), signal);
  }
  const probes = await watchAll(
    catalog.probes.filter(({ purpose = trial.purpose }) => purpose === trial.purpose),
    trial,
    client,
  );
  const { places } = trial;
  const idle = await Promise.all([
    places.client.host.settle(places.client.end, client.quietMs),
    places.server.host.settle(places.server.end, SERVER_QUIET_MS),
  ]);

  const wireBefore = await trial.lab.wireCounters();
  {
    using _watchdog = watchForStall(
      progressOf(transfer, trial.lab),
      () => trial.fail(stalled),
      () => isOut(trial.link),
    );
    await probes.open();
    await trial.link.start();
    await unlessAborted(transfer.run(), signal);
    await probes.close();
  }

  const account = await within(
    transfer.finish(serving),
    STALL_LIMIT_MS,
    `${client.name} did not report the end of its transfer`,
  );
  const proof = await hear(trial, { client, server }, serving, account, wireBefore);
  if (proof.objection === null) {
    await probes.digest();
    for (const step of trial.stepsAfterProof)
      await within(step(), STALL_LIMIT_MS, "the client or the server did not end in time");
  }
  const objection =
    proof.objection ?? checkEffects(schemaOf(catalog).factors, trial.settings, trial.evidence);
  if (idle.includes(false))
    trial.warn("The client or the server was still busy starting when the clock began.");
  return {
    ...proof,
    objection,
    soFar: { ...UNMEASURED, absent: probes.absent, warnings: [...trial.warnings] },
  };
}

/** Whatever a client or server does gives a trial. It throws only if `stop` is aborted or the lab breaks. */
export async function runTrial(
  stage: Stage,
  planned: PlannedTrial,
  stop: AbortSignal,
): Promise<{ trial: Trial; evidence: EvidenceBuffer }> {
  const startedAt = new Date().toISOString();
  const startMs = performance.now();
  const evidence = new EvidenceBuffer();
  const over = new AbortController();
  const onStop = (): void => over.abort(stop.reason);
  stop.addEventListener("abort", onStop);
  const scope: TrialScope = { evidence, signal: over.signal, fail: (reason) => over.abort(reason) };

  const context = await enterTrial(stage, planned, scope).catch((error) => {
    // Ctrl-C also kills a program that is just starting, and has no process group of its own yet.
    stop.throwIfAborted();
    if (error instanceof MachineError) throw error;
    throw new MachineError(
      `the lab could not be set for a trial: ${messageOf(error)}`,
      "Run `quicgap doctor`.",
    );
  });
  let hooks: Hooks | undefined;
  const withHooks = async (): Promise<Outcome> => {
    await stage.catalog.workload.loadContent(context, stage.contentFolder);
    hooks = await startHooks(context);
    await hooks("before");
    return conduct(stage, context, over.signal);
  };
  const conducted = await unlessAborted(withHooks(), over.signal).catch(
    (error): Outcome => ({
      witnesses: [],
      observedProtocol: null,
      objection: messageOf(error) + (isOut(context.link) ? ", during an outage of the trace" : ""),
      soFar: UNMEASURED,
      isUnsupported: error instanceof UnsupportedError,
    }),
  );
  over.abort(new Error("the trial is over"));
  const afterwards = await hooks?.("after").catch(messageOf);
  const outcome = { ...conducted, objection: conducted.objection ?? afterwards ?? null };
  stop.removeEventListener("abort", onStop);
  if (outcome.objection !== null) stop.throwIfAborted();
  await stage.lab.verify();
  await context.leave();
  await Promise.all([stage.lab.sender.reset(), stage.lab.receiver.reset()]);

  const ok = outcome.objection === null;
  const trial: Trial = {
    id: planned.id,
    round: planned.round,
    purpose: planned.purpose,
    factors: planned.cell.factors,
    status: ok ? "ok" : outcome.isUnsupported ? "unsupported" : "failed",
    error: outcome.objection && context.withLastWords(outcome.objection),
    observedProtocol: outcome.observedProtocol,
    witnesses: outcome.witnesses,
    ...(ok ? measure(stage.catalog, evidence, outcome.soFar) : UNMEASURED),
    startedAt,
    elapsedMs: Math.round(performance.now() - startMs),
  };
  return { trial, evidence };
}
