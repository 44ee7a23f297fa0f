import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { packagePath, packageVersion } from "../../package-root.js";
import { type Layer, layerPath } from "../layer.js";
import { fingerprintOf } from "./tree.js";

/** The archive's first member, so that a wrong archive is refused before the rest is read. */
export const MANIFEST_NAME = "quicgap-toolbox.json";
export const TOOLBOX_FORMAT = 1;

const word = z.string().regex(/^[!-~]{1,100}$/);

const layerSchema = z.object({
  name: word,
  /** With the hash of its recipe. */
  folder: z.string().regex(/^[a-z\d-]{1,80}-[a-f\d]{12}$/),
  fingerprint: word,
  /** The versions of the Debian packages that its recipe names. */
  packages: z.record(word, word),
});

export const manifestSchema = z.object({
  formatVersion: z.literal(TOOLBOX_FORMAT),
  quicgap: z.object({ version: word, commit: word.optional() }),
  /** As Node names it. */
  architecture: word,
  exportedAt: z.iso.datetime(),
  layers: z.array(layerSchema).min(1),
});

export type FrozenLayer = z.infer<typeof layerSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

function packagesOf(layer: Layer): FrozenLayer["packages"] {
  const list = textOf(packagePath("docker", "layers", `${layer.name}.packages`));
  const named = list.replace(/[#/=].*/g, "").split(/\s+/);
  const installed = textOf(join(layerPath(layer), "var/lib/dpkg/status")).matchAll(
    /^Package: (\S+)\n(?:.+\n)*?Version: (\S+)$/gm,
  );
  return Object.fromEntries(
    [...installed].flatMap(([, name = "", version = ""]) => (named.includes(name) ? [[name, version]] : [])),
  );
}

/** Recipes change between releases too, so the version alone does not name a checkout's. */
function commitOfCheckout(): string | undefined {
  if (!existsSync(packagePath(".git"))) return undefined;
  const argv = ["-C", packagePath(), "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"];
  const { status, stdout } = spawnSync("git", argv, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

export function manifestOf(layers: readonly Layer[]): Manifest {
  return {
    formatVersion: TOOLBOX_FORMAT,
    quicgap: { version: packageVersion(), commit: commitOfCheckout() },
    architecture: process.arch,
    exportedAt: new Date().toISOString(),
    layers: layers.map((layer) => ({
      name: layer.name,
      folder: basename(layerPath(layer)),
      fingerprint: fingerprintOf(layerPath(layer)),
      packages: packagesOf(layer),
    })),
  };
}

/** The quicgap whose recipes the layers are of. */
export function makerOf({ quicgap: { version, commit } }: Manifest): string {
  return `quicgap ${version}${commit ? ` at commit ${commit}` : ""}`;
}
