import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { scratchCache, scratchFolder } from "../scratch-folder.fixture.js";
import { layersWithoutCopy } from "./image-layers.js";
import { type Layer, layerPath, missingLayers } from "./layer.js";

const checkout = vi.hoisted(() => ({ root: "" }));
vi.mock("../package-root.js", () => ({ packagePath: (...parts: string[]) => join(checkout.root, ...parts) }));

function write(name: string, text: string): void {
  mkdirSync(dirname(join(checkout.root, name)), { recursive: true });
  writeFileSync(join(checkout.root, name), text);
}

function newCheckout(): void {
  checkout.root = scratchFolder();
  write("code/main.rs", "first");
}

/** New objects each time, since a layer's hash is remembered. */
function layers(): Record<"base" | "tools" | "app", Layer> {
  const base = { name: "base", title: "", diskBytes: 0 };
  const tools = { ...base, name: "tools", parent: base };
  return { base, tools, app: { ...base, name: "app", parent: base, builtWith: tools, sources: ["code"] } };
}

beforeEach(() => {
  scratchCache();
  newCheckout();
});

describe("layers", () => {
  it.each([
    ["docker/provision.sh", ["base", "tools", "app"]],
    ["docker/layers/base.packages", ["base", "tools", "app"]],
    ["docker/layers/tools.sh", ["tools", "app"]],
    ["code/main.rs", ["app"]],
    ["code/inner/Cargo.toml", ["app"]],
    ["code/target/generated.rs", []],
  ])("after a change to %s, need %j built again", (file, stale) => {
    for (const layer of Object.values(layers())) mkdirSync(layerPath(layer), { recursive: true });
    write(file, "changed");
    expect(missingLayers(Object.values(layers())).map(({ name }) => name)).toEqual(stale);
  });

  it("are shared by checkouts in different folders", () => {
    const path = layerPath(layers().app);
    newCheckout();
    expect(layerPath(layers().app)).toBe(path);
  });

  it("need no building, and no tools, where the container image has them", () => {
    const { base, tools, app } = layers();
    const image = scratchFolder();
    vi.stubEnv("QUICGAP_IMAGE_LAYERS", image);
    onTestFinished(() => void vi.unstubAllEnvs());
    mkdirSync(join(image, base.name));
    expect(layersWithoutCopy([app])).toEqual([tools, app]);
    mkdirSync(join(image, app.name));
    expect(layersWithoutCopy([base, app])).toEqual([]);
  });

  it("are built prerequisites first, and need none once built", () => {
    const { base, tools, app } = layers();
    expect(missingLayers([app, tools])).toEqual([base, tools, app]);
    mkdirSync(layerPath(app), { recursive: true });
    expect(missingLayers([app])).toEqual([]);
  });
});
