import { bytesIn, type Link } from "../lab/link.js";
import { twoDigits } from "./inquiry.js";

const AT_FULL_RATE_MS = 2000;
/** Beyond this a transfer says no more of a fast link, and every trial of a slow client takes longer. */
const MOST_BYTES = 200e6;
/** Slow start leaves the link unused for about ten round trips. */
const FEWEST_ROUND_TRIPS = 60;
const LARGEST_FILE_BYTES = 2e9;

function fullMs(link: Link): number {
  return Math.max(AT_FULL_RATE_MS, FEWEST_ROUND_TRIPS * link.longestRttMs);
}

/** A download large enough to show whether it fills the link. */
export function fullBytes(link: Link): number {
  const forRate = Math.min(bytesIn(link.meanBps, AT_FULL_RATE_MS), MOST_BYTES);
  const forDelay = bytesIn(link.meanBps, FEWEST_ROUND_TRIPS * link.longestRttMs);
  return twoDigits(Math.min(Math.max(forRate, forDelay), LARGEST_FILE_BYTES));
}

/** The full size, or less where that would take longer at this goodput. */
export function bytesAt(link: Link, goodputMbps: number): number {
  return Math.min(fullBytes(link), twoDigits(bytesIn(goodputMbps * 1e6, fullMs(link))));
}
