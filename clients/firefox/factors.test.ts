import { expect, it } from "vitest";
import { chosenPreferences, limits, preferenceValue } from "./factors.js";

it.each([
  ["true", true],
  ["-12", -12],
  ["1.5", "1.5"],
  ["007", "007"],
  ["2147483648", "2147483648"],
  ['"12"', "12"],
])("gives Firefox %s as %j", (level, value) => {
  expect(preferenceValue(level)).toBe(value);
});

it("sets only the preferences that the cell gives", () => {
  const settings = { "firefox.batchedReads": "off", "firefox.pref.a.b": "1", "firefox.pref.c": "unset" };
  expect(chosenPreferences(settings)).toEqual({ "a.b": 1, "network.http.http3.use_nspr_for_io": true });
});

it("states no window once a preference has changed it", () => {
  expect(limits({})).toEqual({ windowBytes: 12_582_912 });
  expect(limits({ "firefox.pref.network.http.http3.max_stream_data": "65536" })).toEqual({});
});
