// For arguments that have a typed schema, or that don't pass their JSON Schema as they were sent.
export { validateArguments } from "../../functions/validate-arguments.js";
