import type { Origin } from "../lab/lab.js";
import type { Probe } from "../probes/probe.js";
import { EvidenceBuffer, type EvidenceFile } from "../results/evidence.js";
import type { Metric } from "../study/metric.js";
import { baseLayer } from "../toolbox/layer.js";
import type { Catalog } from "./catalog.js";
import type { Client } from "./client.js";
import type { Program, TrialContext } from "./plugin.js";
import type { Server } from "./server.js";
import type { Workload } from "./workload.js";

export function notUsed(): never {
  throw new Error("the test was not meant to get here");
}

export function metricNamed(name: string): Metric {
  return { name, title: name, unit: "", help: "", better: "higher" };
}

function fakeProgram(name: string): Program {
  return {
    name,
    help: "",
    factors: [],
    protocols: ["h2", "h3"],
    layer: () => baseLayer,
    versions: notUsed,
    disclose: () => ({}),
  };
}

export function fakeClient(name: string, more: Partial<Client> = {}): Client {
  return { ...fakeProgram(name), startMs: 0, quietMs: 0, ...more };
}

export function fakeServer(name: string, more: Partial<Server> = {}): Server {
  return { ...fakeProgram(name), start: notUsed, ...more };
}

export function fakeProbe(name: string, more: Partial<Probe> = {}): Probe {
  return { name, metrics: [metricNamed(`${name}Ms`)], watch: notUsed, read: () => undefined, ...more };
}

export function fakeWorkload(more: Partial<Workload> = {}): Workload {
  return {
    name: "fetch",
    help: "",
    defaultClient: "tool",
    factors: [],
    browserFactors: [],
    metrics: [metricNamed("speedMbps")],
    unsupported: () => undefined,
    estimateMs: () => 1000,
    origins: () => 1,
    contentBytes: () => 0,
    makeContent: notUsed,
    disclose: () => ({}),
    loadContent: notUsed,
    prepare: notUsed,
    read: () => undefined,
    series: () => [],
    ...more,
  };
}

export function fakeCatalog(more: Partial<Catalog> = {}): Catalog {
  return {
    workload: fakeWorkload(),
    clients: [fakeClient("tool")],
    servers: [fakeServer("daemon")],
    probes: [],
    ...more,
  };
}

/** Holds only the parts that a test names, so that touching any other fails it. */
export function fakeTrial(
  parts: { [Name in keyof TrialContext]?: Partial<TrialContext[Name]> },
): TrialContext {
  return { evidence: new EvidenceBuffer(), ...parts } as TrialContext;
}

export function fakeOrigin(number: number): Origin {
  return { hostname: `origin${number}.test`, address: `192.0.2.${number}`, certificatePem: "", keyPem: "" };
}

export function evidenceWith<T>(file: EvidenceFile<T>, value: T): EvidenceBuffer {
  const evidence = new EvidenceBuffer();
  file.save(evidence, value);
  return evidence;
}
