/** Throw it from `onStart` or a handler to tell the model that the call was called off, not broken. */
export class CancelledError extends Error {
  override name = "CancelledError";

  constructor(message = "The call was cancelled.") {
    super(message);
  }
}
