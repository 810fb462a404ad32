/** Why no model can be had, in words that are safe to show to anyone: no paths, hosts or keys. */
export class SetupError extends Error {
  override name = "SetupError";
}
