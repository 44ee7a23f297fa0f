import fc from "fast-check";
import { expect, test } from "vitest";
import { downlinkBucket } from "./bucket.js";
import { linkOf } from "./link.js";

test.each<[Record<string, string>, number, number]>([
  [{ link: "100kbit" }, 1514, 1514 + 5],
  [{ link: "400mbit" }, 1514, 1514 + 20_000],
  [{ link: "1gbit" }, 70_000, 70_000 + 50_000],
  [{ link: "4gbit" }, 70_000, 70_000 + 1_000_000],
  [{ link: "1gbit", queue: "279kB" }, 1514, 1514 + 50_000],
  [{ link: "1gbit", burst: "69kB" }, 1514, 69_000],
])("the bucket of %o sends %i bytes at a time and holds %i", (settings, largestBytes, burstBytes) => {
  const link = linkOf(settings);
  expect(downlinkBucket(link, link.peakBps)).toMatchObject({
    bytesPerS: link.peakBps / 8,
    largestBytes,
    burstBytes,
  });
});

test("an outage passes a byte a second and keeps the queue", () => {
  expect(downlinkBucket(linkOf({ link: "1gbit" }), 0)).toEqual({
    bytesPerS: 1,
    burstBytes: 1514,
    largestBytes: 1514,
    queueBytes: 2_500_000,
  });
});

test("outside outages, what was queued at the peak rate fits the bucket at any other", () => {
  const burst = fc.option(fc.integer({ min: 1514, max: 200_000 }), { nil: undefined });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 10_000 }),
      fc.double({ min: 1e-9, max: 1, noNaN: true }),
      burst,
      (peakMbps, share, burstBytes) => {
        const link = { ...linkOf({ link: `${peakMbps}mbit` }), burstBytes };
        const { largestBytes } = downlinkBucket(link, link.peakBps);
        const bucket = downlinkBucket(link, share * link.peakBps);
        expect(Math.min(bucket.burstBytes, bucket.largestBytes, bucket.queueBytes)).toBeGreaterThanOrEqual(
          largestBytes,
        );
      },
    ),
    { seed: 1 },
  );
});
