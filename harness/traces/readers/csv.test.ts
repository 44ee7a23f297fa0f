import { expect, test } from "vitest";
import { refusalFor, stepsOf, traceOf } from "../read.fixture.js";

test.each([
  "time_s,rate_mbps\n0,8\n2,16",
  "Time (ms)\tThroughput [kbit/s]\n0\t8000\n2000\t16000",
  "TIMEMS,RATEMBPS\n0,8\n2000,16",
  "time (s)  rate (MB/s)\n0  1\n2  2",
  "# time_s kbps\n0\t8000\n2\t16000",
  "seconds,bits_per_second\n0,8e6\n2,1.6e7",
  "time,rate\ns,Gbit/s\n0,0.008\n2,0.016",
  "Zeit (s);Durchsatz (kbit/s)\n0;8.000,0\n2;16.000",
  'time,rate_kbps\n0,"8,000"\n2,"16,000.0"',
  'note,time,mbps\n"a,\n""b""",0,8\n# it\'s 5" wide\nc,2,16',
  "Operator,Cell\nAcme,7\n\ntime,mbps\n0,8\ntime,mbps\n2,16",
  "Throughput, time series\ntime,mbps\n0,8\n2,16",
  "start_time,time,speed_kmh,loss_rate,downloadMbps\n5,0,30,0,8\n5,2,30,0,16",
  "duration_ms,bandwidth_kbps\n2000,8000\n2000,16000",
  "date,time,mbps\n2024-05-01,12:59:59 PM,8\n2024-05-01,1:00:01 PM,16",
  "time,mbps\n2024-10-27T02:59:59+02:00,8\n2024-10-27T02:00:01+01:00,16",
  "time,mbps\n01/02/2024 10:00:00,8\n01/02/2024 10:00:02,16",
  "time,mbps\n31 May 2024 23:59:59,8\n1 Jun 2024 00:00:01,16",
])("%j is 8 and then 16 Mbit/s, for 2 s each", (text) => {
  expect(traceOf(text).format).toBe("csv");
  expect(stepsOf(text).flat()).toEqual([2, 8, 2, 16]);
});

test("RTT and uplink columns are kept, and hold where they are missing", () => {
  const { periods, reading } = traceOf("time,ul_kbps,dl_mbps,rtt_s\n0,500,10,0.25\n1,700,20,\n");
  expect(periods).toEqual([
    { durationS: 1, rateMbps: 10, rttMs: 250, uplinkMbps: 0.5 },
    { durationS: 1, rateMbps: 20, rttMs: 250, uplinkMbps: 0.7 },
  ]);
  expect(reading).toContain('RTT from "rtt_s" in seconds (held where it is missing)');
});

test("the min of rtt_min is not minutes", () => {
  expect(traceOf("time,mbps,rtt_min\n0,1,30\n").periods[0]?.rttMs).toBe(30);
});

test("--trace-unit supplies a unit, and overrides the header's", () => {
  for (const name of ["throughput", "value", "rate_mbps"]) {
    expect(stepsOf(`time,${name}\n0,500\n`, { unit: "kbit" })).toEqual([[1, 0.5]]);
  }
});

test.each([
  ["time,throughput\n0,5", /line 1: the column "throughput" has no clear unit\n.*--trace-unit/],
  ["time,rate (MBps)\n0,5", /line 1: .* no clear unit/],
  ["foo,bar\n0,5\n1,5", /line 1: the column "bar" has no clear unit/],
  ["time,a_mbps,b_mbps\n0,5,6", /line 1: more than one column may be the rate: "a_mbps", "b_mbps"/],
  ["time,rsrp,snr\n0,5,6", /line 1: no column is named as the rate/],
  ["time,mbps\n0,5\n500,5", /line 3: the time "500" is ambiguous.*\n.*time_ms/],
  ["time,mbps\n45425.5,5\n45425.500012,5", /line 2: .* count of days/],
  ["time,mbps\n1.7E+12,5\n1.7E+12,6", /line 3: .* never advances/],
  ["time,mbps\n0,5\n\n2,5\n1,5", /line 5: the time "1" runs backwards: line 4 has 2/],
  ['time,mbps\n"0",5\n\n1,-5', /line 4: the rate "-5" is negative/],
  ["time,mbps\n0,\n1,5", /line 2: the rate is missing/],
  ["time,mbps\n0,5\n#N/A,5", /line 3: the time "#N\/A" is missing/],
  ["time,mbps\n0,5,5\n1,6,5", /line 2: 3 cells, where the header has 2[\s\S]*decimal commas/],
  ['time,kbps\n0,900\n1,"1,234"', /line 3: the rate "1,234" is ambiguous: it may be 1.234 or 1234/],
  ["time;kbps\n0;900\n1;1.234", /line 3: the rate "1.234" is ambiguous/],
  ['time,mbps\n0,5\n1,"5\n2,5', /line 3: a quote is opened/],
  ["time,mbps,rtt\n0,5,0.03", /line 2: the RTT "0.03" is ambiguous/],
  ["time,mbps\n01/02/2024 23:59:59,5\n02/02/2024 00:00:00,5", /line 3: .* does not start with the year/],
  ["time,mbps\n2023-02-29T10:00:00,5", /line 2: .* no such date/],
])("%j is refused with its line and cause", (text, message) => {
  expect(refusalFor(text)).toMatch(message);
});
