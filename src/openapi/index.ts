export { fromJsonSchema } from "./from-json-schema.js";
export { fromOpenApi } from "./from-open-api.js";
export type { OpenApiOperation, OpenApiOptions } from "./options.js";
