import { expect, it } from "vitest";
import { fairValues, tuningChanges } from "./configuration.js";
import { gsoFactor, limitRateFactor, limits, streamBufferFactor } from "./factors.js";

const stock = { link: "1gbit", tuning: "stock", protocol: "h3" };
const set = { "nginx.http3_stream_buffer_size": "1m", "nginx.quic_gso": "off", "nginx.limit_rate": "8mbit" };
const told = { reason: "", figures: {}, next: "" };

it.each(["fair", "stock"])("overrides %s tuning, which then does not claim those lines", (tuning) => {
  const settings = { ...stock, ...set, tuning };
  const lines = fairValues(settings)
    .fair_directives.split("\n")
    .filter((line) => !line.startsWith("ssl_"));
  expect(lines).toEqual(["http3_stream_buffer_size 1024k;", "quic_gso off;", "limit_rate 1000000;"]);
  expect(JSON.stringify(tuningChanges(settings))).not.toMatch(/stream_buffer|quic_gso/);
});

it("states the limits of a response", () => {
  expect(limits(stock)).toEqual({ windowBytes: 65536 });
  expect(limits({ ...stock, tuning: "fair" })).toEqual({ windowBytes: 2442 * 1024 });
  expect(limits({ ...stock, ...set })).toEqual({ windowBytes: 2 ** 20, rateBps: 8e6 });
  expect(limits({ ...stock, protocol: "h2", "nginx.limit_rate": "off" })).toEqual({});
});

it("offers only cures that bear on the cell and that it lacks", () => {
  const window = { ...told, cause: "flow-control", kind: "sender" } as const;
  const levels = streamBufferFactor
    .cures?.(stock, window)
    .map(({ level }) => streamBufferFactor.parse(level));
  expect(levels).toEqual([2442 * 1024, 4883 * 1024]);
  expect(streamBufferFactor.cures?.({ ...stock, protocol: "h2" }, window)).toEqual([]);
  const cpu = { ...told, cause: "sender-cpu" } as const;
  expect(gsoFactor.cures?.(stock, cpu)).toMatchObject([{ line: "quic_gso on;" }]);
  expect(gsoFactor.cures?.({ ...stock, tuning: "fair" }, cpu)).toEqual([]);
  const application = { ...told, cause: "application" } as const;
  expect(limitRateFactor.cures?.({ ...stock, ...set }, application)).toMatchObject([{ level: "off" }]);
  expect(limitRateFactor.cures?.(stock, application)).toEqual([]);
});
