import { baseLayer, type Layer } from "../../toolbox/layer.js";

export const agentLayer: Layer = {
  name: "agent",
  title: "Node and bubblewrap, for real hosts",
  parent: baseLayer,
  diskBytes: 130e6,
};
