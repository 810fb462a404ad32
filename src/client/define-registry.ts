import { Registry, type RegistryConfig } from "../functions/registry.js";
import { PARTS } from "./parts.js";

/** Makes a registry, which takes effect once it is given to a client or an element. */
export function defineRegistry(config: RegistryConfig): Registry {
  return new Registry(config, async (...call) =>
    (await PARTS.directCalls.load()).runDetached(...call),
  );
}
