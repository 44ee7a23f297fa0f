import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";

/** Gives each test an empty QUICGAP_HOME. */
export function useEmptyHome() {
  beforeEach(() => {
    vi.stubEnv("QUICGAP_HOME", mkdtempSync(join(tmpdir(), "quicgap-test-")));
  });
  afterEach(() => {
    rmSync(process.env.QUICGAP_HOME, { recursive: true, force: true });
    vi.unstubAllEnvs();
  });
}
