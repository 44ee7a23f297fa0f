#!/usr/bin/env node
import { runCompiled } from "./compile.js";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  process.stderr.write(`error: quicgap needs Node 20.19 or later, and this is ${process.versions.node}\n`);
  process.exit(3);
}

await runCompiled("cli");
