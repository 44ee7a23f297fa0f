import fc from "fast-check";
import { expect, it } from "vitest";
import { InputError } from "../../errors.js";
import { filledIn, vmOptionsOf } from "./options.js";

it("reads sizes and times with their units", () => {
  expect(vmOptionsOf({ sender: "vm", "vm-memory": "64MiB", "vm-timeout": "5s" })).toEqual({
    memoryBytes: 64 * 2 ** 20,
    bootLimitMs: 5000,
  });
});

it.each([
  [{ "vm-args": "x" }, "--vm-args needs --vm-image"],
  [{ "vm-memory": "2G" }, "--vm-memory: "],
  [{ "vm-memory": "1kB" }, "at least 4MiB"],
  [{ "vm-timeout": "0s" }, "--vm-timeout"],
  [{ "vm-image": "/a", "vm-args": "ip={{adress}}" }, "no value for"],
])("refuses %j", (ends, message) => {
  expect(() => vmOptionsOf(ends)).toThrow(InputError);
  expect(() => vmOptionsOf(ends)).toThrow(message);
});

it("fills in the placeholders, and leaves all other text as it is", () => {
  const text = fc.string().filter((each) => !/[{}]/.test(each));
  const property = fc.property(text, text, fc.string(), (before, after, address) => {
    expect(filledIn(`${before}{{address}}${after}`, { address })).toBe(before + address + after);
  });
  fc.assert(property, { seed: 1 });
});
