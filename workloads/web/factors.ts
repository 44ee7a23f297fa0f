import type { Factor } from "../../harness/study/factor.js";
import { choiceFactor } from "../../harness/study/factor-kinds.js";

export const visitFactor: Factor<"first" | "repeat"> = choiceFactor({
  name: "visit",
  help: "a first visit is cold; a repeat one has the cache and the TLS sessions of one just before, but no connection",
  choices: { first: "first visit", repeat: "repeat visit" },
  aliases: { cold: "first", warm: "repeat", second: "repeat" },
  defaults: ["first"],
});

export const discoveryFactor: Factor<"known" | "alt-svc"> = choiceFactor({
  name: "discovery",
  help: "the browser knows that each origin speaks HTTP/3, or starts on HTTP/2 and learns it from Alt-Svc",
  choices: { known: "discovery known", "alt-svc": "discovery alt-svc" },
  aliases: { forced: "known", altsvc: "alt-svc" },
  defaults: ["known"],
});

export const connectionsFactor: Factor<"per-origin" | "shared"> = choiceFactor({
  name: "connections",
  help: "each origin has an address and a certificate of its own, or all share them, and with them a connection",
  choices: { "per-origin": "per-origin connections", shared: "shared connections" },
  aliases: { one: "shared" },
  defaults: ["per-origin"],
});
