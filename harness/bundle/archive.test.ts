import { expect, test } from "vitest";
import { EXIT } from "../errors.js";
import { writeNewFile } from "./archive.js";

// Not even root can make a file in /proc.
test.runIf(process.platform === "linux")(
  "a folder that takes no file is bad input, with the file's own name",
  () => {
    expect(() => writeNewFile("/proc/run.tar.gz", new Uint8Array(1))).toThrow(
      expect.objectContaining({
        message: expect.stringMatching(/^cannot write \/proc\/run\.tar\.gz: /),
        hints: ["Name another file after --bundle."],
        exitStatus: EXIT.badInput,
      }),
    );
  },
);
