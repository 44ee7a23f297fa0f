import { expect, it } from "vitest";
import { coarsened, vertices } from "./timeline-chart.js";

it("weighs merged values by their time", () => {
  expect(
    coarsened(
      [
        [1, 8],
        [4, 0],
        [5, 7],
      ],
      2,
    ),
  ).toEqual([
    [4, 8 / 4],
    [5, 7],
  ]);
});

it("draws a single value as a line over its whole time", () => {
  expect(vertices([[2, 9]])).toEqual([0, 1, 2].map((timeS) => ({ timeS, value: 9 })));
});
