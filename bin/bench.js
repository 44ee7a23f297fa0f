import { runCompiled } from "./compile.js";

await runCompiled("bench");
