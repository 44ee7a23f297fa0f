import { baseLayer, type Layer } from "../toolbox/layer.js";

export const perfLayer: Layer = { name: "perf", title: "Linux perf", parent: baseLayer, diskBytes: 100e6 };
