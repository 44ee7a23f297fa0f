import type { Command, Host } from "../lab/host.js";
import { describeExit, type Process } from "../process.js";
import type { EvidenceBuffer } from "../results/evidence.js";

export interface TrialScope {
  readonly evidence: EvidenceBuffer;
  /** Aborted once the trial has failed or is over. */
  readonly signal: AbortSignal;
  fail(reason: Error): void;
}

type Environment = Readonly<Record<string, string>>;

/** A program's own variables win, but a library that it preloads must not push out the lab's tuning. */
export function joinedEnvironment(ofLab: Environment, own: Environment = {}): Environment {
  const libraries = [...new Set([ofLab.LD_PRELOAD, own.LD_PRELOAD].filter(Boolean))];
  return { ...ofLab, ...own, ...(libraries.length > 0 && { LD_PRELOAD: libraries.join(":") }) };
}

/**
 * A host for the length of one trial. It keeps each command line and log as evidence, and fails the trial
 * when a client or server ends badly. Work that a failed trial left under way cannot reach the next.
 */
export function trialHost(host: Host, scope: TrialScope, env: Environment = {}): Host {
  const live = (): Host => {
    scope.signal.throwIfAborted();
    return host;
  };
  return {
    start(asked: Command): Process {
      const measured = asked.account === "receiver" || asked.account === "sender";
      const command = measured ? { ...asked, env: joinedEnvironment(env, asked.env) } : asked;
      const { name, account, argv } = command;
      const started = live().start(command);
      scope.evidence.add("commands.jsonl", `${JSON.stringify({ account, argv, env: command.env })}\n`);
      void started.exited.then((status) => {
        if (started.log() !== "") scope.evidence.add(`${name}.log`, started.log());
        if (measured && status !== 0) scope.fail(new Error(describeExit(name, status, started.log())));
      });
      return started;
    },
    writeFile: (path, text, mode) => live().writeFile(path, text, mode),
    makeFolder: (path) => live().makeFolder(path),
    readFile: (path) => live().readFile(path),
    listFolder: (path) => live().listFolder(path),
    sizeOf: (path) => live().sizeOf(path),
    holdFile: (path) => live().holdFile(path),
    readNetworkCounters: (name) => live().readNetworkCounters(name),
    connect: (port) => live().connect(port),
    settle: (account, quietMs) => live().settle(account, quietMs),
    recordCpu: (account, intervalMs) => live().recordCpu(account, intervalMs),
    reset: () => host.reset(),
  };
}
