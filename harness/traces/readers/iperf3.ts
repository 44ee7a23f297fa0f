import { InputError } from "../../errors.js";
import { quoted } from "../../study/quoted.js";
import { toMicrosecond } from "../describe.js";
import { BIT, inMbps } from "../formats.js";
import type { Period } from "../trace.js";
import { amountIn, memberOf } from "./json.js";
import { type Reader, unitPhrase } from "./reader.js";

export const iperf3: Reader = {
  recognises: ({ json }) => memberOf(json, "intervals") !== undefined,
  read(source, stated) {
    const intervals = memberOf(source.json, "intervals");
    if (!Array.isArray(intervals)) {
      throw new InputError(
        `${source.name}: has no list of intervals, as iperf3 -J writes`,
        "Leave out --trace-format.",
      );
    }
    const failure = memberOf(source.json, "error");
    if (intervals.length === 0 && typeof failure === "string") {
      throw new InputError(`${source.name}: iperf3 measured nothing: ${quoted(failure)}`);
    }
    const unit = stated.unit ?? BIT;
    const sums = intervals.map((interval) => memberOf(interval, "sum"));
    const periods = sums.flatMap((value, index): Period[] => {
      if (memberOf(value, "omitted") === true) return [];
      const entry = { source, value, index, kind: "interval", opening: /"sum"/gi };
      const seconds =
        memberOf(value, "seconds") === undefined
          ? amountIn(entry, "end") - amountIn(entry, "start")
          : amountIn(entry, "seconds");
      const durationS = toMicrosecond(seconds);
      return durationS > 0 ? [{ durationS, rateMbps: inMbps(amountIn(entry, "bits_per_second"), unit) }] : [];
    });
    const side =
      memberOf(sums[0], "sender") === true ? "; counted by the sender, so not all need have arrived" : "";
    return {
      periods,
      reading: `iperf3's intervals, with the sum of the streams in ${unitPhrase(unit, stated)}${side}`,
    };
  },
};
