import type { TraceFormat } from "../formats.js";
import { csv } from "./csv.js";
import { gnettrack } from "./gnettrack.js";
import { iperf3 } from "./iperf3.js";
import { lumos5g } from "./lumos5g.js";
import { mahimahi } from "./mahimahi.js";
import { pensieve } from "./pensieve.js";
import type { Reader } from "./reader.js";
import { sabre } from "./sabre.js";

/** The first that recognises a file reads it, so the more particular come first. */
export const READERS: Readonly<Record<TraceFormat, Reader>> = {
  sabre,
  iperf3,
  gnettrack,
  csv,
  mahimahi,
  lumos5g,
  pensieve,
};
