import { posix } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Member, memberJudge } from "./members.js";

const BEFORE: Member[] = [
  { path: "layer/", type: "Directory" },
  { path: "layer/usr/", type: "Directory" },
  { path: "layer/usr/file", type: "File" },
  { path: "layer/link", type: "SymbolicLink", linkpath: "/usr" },
  { path: "layer/again", type: "Link", linkpath: "layer/usr/file" },
];

function objectionTo(member: Member): string | undefined {
  const judge = memberJudge(["layer", "other"]);
  expect(BEFORE.flatMap((each) => judge(each) ?? [])).toEqual([]);
  return judge(member);
}

describe("an archive's member", () => {
  it.each([
    [{ path: "layer/link/file", type: "File" }, "outside its layers"],
    [{ path: "other", type: "SymbolicLink", linkpath: "layer" }, "outside its layers"],
    [{ path: "layer/link", type: "File" }, "twice"],
    [{ path: "layer/disk", type: "BlockDevice" }, "no file, folder or link"],
    [{ path: "layer/new", type: "Link", linkpath: "layer/link/file" }, "hard link"],
    [{ path: "layer/shut/", type: "Directory", mode: 0o500 }, "could not empty"],
  ])("%o is refused", (member, cause) => expect(objectionTo(member)).toContain(cause));

  it("is taken only where it lands in a real folder of a layer", () => {
    const parts = fc.array(fc.constantFrom("layer", "usr", "link", "new", "..", ".", ""), { maxLength: 5 });
    fc.assert(
      fc.property(parts, (names) => {
        const path = names.join("/");
        if (objectionTo({ path, type: "File" }) === undefined)
          expect(["/home/layer", "/home/layer/usr"]).toContain(posix.dirname(posix.resolve("/home", path)));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
