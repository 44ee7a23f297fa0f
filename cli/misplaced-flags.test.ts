import { expect, it, vi } from "vitest";
import { createProgram } from "./program.js";

function refusalOf(line: string): string {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  try {
    expect(() => createProgram().parse(line.split(" "), { from: "user" })).toThrow("unknown option");
    return write.mock.calls.map(([text]) => text).join("");
  } finally {
    write.mockRestore();
  }
}

it("names the workloads that have a factor, in place of a guess by spelling", () => {
  expect(refusalOf("tunnel --client curl")).toBe(
    "error: unknown option '--client'\n" +
      "  It is a factor of download, video, web and requests. `quicgap tunnel --help` lists those of tunnel.\n",
  );
});

it.each([
  ["study first-look --rtt 20ms", "Write --set rtt=LEVELS."],
  ["download --chromium.build=full", "Write --set chromium.build=LEVELS."],
  ["video --abr.horizon 3", "Write --set abr.horizon=LEVELS."],
  ["web --abr.horizon 3", "It is a factor of video."],
  ["download --rouds 3", "Did you mean --rounds?"],
])("answers `%s` with: %s", (line, hint) => {
  expect(refusalOf(line)).toContain(hint);
});
