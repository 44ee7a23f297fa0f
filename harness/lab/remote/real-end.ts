import { ExplainedError, MachineError, messageOf } from "../../errors.js";
import type { Progress } from "../../progress.js";
import { type Layer, recipeHash } from "../../toolbox/layer.js";
import type { End } from "../cpu-limit.js";
import type { Placement } from "../placement.js";
import type { Agent } from "./agent/agent.js";
import { startAgent } from "./agent-process.js";
import type { Channel } from "./channel.js";
import { ContentCopy } from "./content-copy.js";
import { type Facts, whereabouts } from "./facts.js";
import type { Place } from "./place.js";
import { RemoteHost, Switchboard } from "./remote-host.js";

/** A real host with a running agent. Disposing of it restores the host. */
export interface RealEnd extends AsyncDisposable {
  readonly end: End;
  readonly place: Place;
  readonly facts: Facts;
  readonly agent: Channel<Agent>;
  readonly host: RemoteHost;
  /** Usable once the agent has opened it. */
  readonly router: RemoteHost;
  readonly content: ContentCopy;
  /** Waits until no other quicgap uses the host. */
  claim(cores: Placement, layers: readonly Layer[]): Promise<void>;
}

/** Gives a failure the host's name. */
export async function on<T>({ place }: Pick<RealEnd, "place">, doing: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ExplainedError) throw error;
    throw new MachineError(`${doing} failed on ${place.name}: ${messageOf(error)}`);
  }
}

/** The host has the toolbox. */
export async function reachEnd(
  end: End,
  place: Place,
  contentFolder: string | undefined,
  progress: Progress,
): Promise<RealEnd> {
  const switchboard = new Switchboard();
  const running = await startAgent(place, end, {
    waiting: () => progress.say(`another quicgap is using ${place.name}; waiting for it to finish`),
    printed: (...said) => switchboard.printed(...said),
    exited: (...said) => switchboard.exited(...said),
  });
  const agent = running.channel;
  void agent.closed.then((reason) => switchboard.loseAll(reason));
  const facts = await agent.call("facts").catch(async (error) => {
    await running[Symbol.asyncDispose]();
    throw new MachineError(
      `quicgap could not start on ${place.name}: ${messageOf(error).replace(/^.*? is lost: /, "")}`,
    );
  });
  const content = new ContentCopy(contentFolder, agent);
  return {
    end,
    place,
    facts,
    agent,
    host: new RemoteHost("end", agent, switchboard, content),
    router: new RemoteHost("router", agent, switchboard, content),
    content,
    claim(cores, layers) {
      const hashes = Object.fromEntries(layers.map((layer) => [layer.name, recipeHash(layer)]));
      return on({ place }, "setting up", agent.call("open", end, cores, whereabouts(), hashes));
    },
    [Symbol.asyncDispose]: () => running[Symbol.asyncDispose](),
  };
}
