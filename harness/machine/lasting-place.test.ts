import { expect, it } from "vitest";
import { isMountedIn } from "./lasting-place.js";

const MOUNTS = String.raw`overlay / overlay rw 0 0
shm /dev/shm tmpfs rw 0 0
/dev/sda1 /work ext4 rw 0 0
/dev/sda1 /my\040runs ext4 rw 0 0
`;

it.each([
  ["/work", true],
  ["/work/results", true],
  ["/my runs/a", true],
  ["/workshop", false],
  ["/tmp", false],
  ["/dev/shm/run", false],
])("says whether %s outlasts the container", (path, expected) => {
  expect(isMountedIn(path, MOUNTS)).toBe(expected);
});
