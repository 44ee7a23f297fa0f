import { InputError } from "../../errors.js";
import { toMicrosecond } from "../describe.js";
import { inMbps, KBIT } from "../formats.js";
import type { Period } from "../trace.js";
import { amountIn, memberOf } from "./json.js";
import { type Reader, unitPhrase } from "./reader.js";

export const sabre: Reader = {
  recognises: ({ json }) => Array.isArray(json),
  read(source, stated) {
    const { json } = source;
    if (!Array.isArray(json)) {
      throw new InputError(
        `${source.name}: not a JSON list of periods, as sabre's traces are`,
        "Leave out --trace-format.",
      );
    }
    const unit = stated.unit ?? KBIT;
    const hasLatency = json.some((value) => memberOf(value, "latency_ms") !== undefined);
    const periods = json.map((value: unknown, index): Period => {
      const entry = { source, value, index, kind: "period", opening: /\{/g };
      return {
        durationS: toMicrosecond(amountIn(entry, "duration_ms") / 1000),
        rateMbps: inMbps(amountIn(entry, "bandwidth_kbps"), unit),
        // sabre makes a request wait this long for its first byte, which is one round trip.
        ...(hasLatency && { rttMs: amountIn(entry, "latency_ms") }),
      };
    });
    const latency = hasLatency ? ", and latency_ms as the RTT" : "";
    return {
      periods: periods.filter(({ durationS }) => durationS > 0),
      reading: `JSON periods of duration_ms, with bandwidth_kbps in ${unitPhrase(unit, stated)}${latency}`,
    };
  },
};
