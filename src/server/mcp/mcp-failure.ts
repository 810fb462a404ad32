/** Each says what the model needs to know: whether the call ran. */
const MESSAGES = {
  unreached: "The tool's server is unavailable, so the call did not run.",
  expired: "The tool's server refused the request, so the call did not run.",
  broken:
    "The connection to the tool's server broke, and the call may have taken effect: outcome unknown, check before retrying.",
  answered: "The tool's server answered with an error.",
};

/** The call pipeline tells by a throw's name whether the call may have taken effect. */
const NAMES = {
  unreached: "NotDoneError",
  expired: "NotDoneError",
  broken: "InterruptedError",
  answered: "McpFailure",
};

/** Its message goes to the model and the page. */
export class McpFailure extends Error {
  readonly kind: keyof typeof MESSAGES;

  constructor(kind: McpFailure["kind"], detail: string) {
    super(`${MESSAGES[kind]} (${detail})`, { cause: kind === "answered" ? kind : detail });
    this.kind = kind;
    this.name = NAMES[kind];
  }
}
