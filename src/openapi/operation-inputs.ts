import { isObject } from "../base/json.js";
import { PROPERTY_NAME } from "../schema/check-schema.js";
import type { RawSchema } from "../schema/emit-json-schema.js";
import { partsOf, propertiesOf } from "./adapt-schema.js";
import type { IsWithheld } from "./credentials.js";
import { type ApiDocument, dereference, type Parameter, textOf } from "./document.js";
import { type Operation, withLegalCharacters } from "./list-operations.js";
import { type BodyFormat, COMBINING_KEYWORDS, chooseBodyFormat } from "./request-body.js";

/** Where parameters go. Of two with one name, the earlier place keeps it. */
const PLACES = ["path", "query", "header"];

/** Leaves room in a name's 64 characters for a place and a number. */
const LONGEST_STEM = 52;

export const PATH_VARIABLE = /\{([^{}]+)\}/g;

/** What a call to an operation takes. */
export interface Inputs {
  /** By the names of their arguments. */
  parameters: Map<string, Parameter>;
  body?: BodyFormat;
  /** Whether the document gives the body a field `_method`, as Laravel's uploads need. */
  hasMethodField: boolean;
  /** Of all the arguments, in the document's own dialect. */
  schema: RawSchema;
}

export function readInputs(
  operation: Operation,
  document: ApiDocument,
  isWithheld: IsWithheld,
): Inputs {
  const { method, details, place } = operation;
  const requestBody = dereference(document, details.requestBody, `${place}/requestBody`) ?? {};
  const canHaveBody = method !== "GET" && method !== "HEAD";
  if (!canHaveBody && requestBody.required)
    throw new Error(`It needs a body, which a browser can't send with ${method}.`);
  const body = canHaveBody ? chooseBodyFormat(requestBody.content ?? {}, document) : undefined;

  const offered = listParameters(operation, document).filter((one) => !isWithheld(one));
  const parameters = nameArguments(offered, body ? ["body"] : []);

  const properties = Array.from(parameters, ([name, parameter]): [string, RawSchema] => {
    const [media] = Object.values(parameter.content ?? {});
    const sentAs = name === parameter.name ? "" : `Sent as "${parameter.name}".`;
    const notes = [textOf(parameter.description), sentAs];
    return [name, described(parameter.schema ?? media?.schema, notes)];
  });
  const required = [...parameters]
    .filter(([, parameter]) => parameter.required === true || parameter.in === "path")
    .map(([name]) => name);
  if (body) properties.push(["body", described(body.schema, [textOf(requestBody.description)])]);
  if (body && requestBody.required) required.push("body");

  const schema = {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
  const fields = partsOf(body?.schema, document, COMBINING_KEYWORDS).flatMap(propertiesOf);
  const hasMethodField = fields.some(([name]) => name === "_method");
  return { parameters, body, hasMethodField, schema };
}

/** An operation's own parameters replace its path's. Each variable in the path is one, listed or not. */
function listParameters(operation: Operation, document: ApiDocument): Parameter[] {
  const { path, pathItem, details, place } = operation;
  const variables = Array.from(path.matchAll(PATH_VARIABLE), ([, name = ""]) => name);
  const listed = [
    ...variables.map((name): Parameter => ({ name, in: "path", schema: { type: "string" } })),
    ...(pathItem.parameters ?? []),
    ...(details.parameters ?? []),
  ];
  const byPlace = new Map<string, Parameter>();
  for (const given of listed) {
    const parameter = dereference(document, given, `${place}/parameters`);
    if (typeof parameter?.name !== "string" || ![...PLACES, "cookie"].includes(parameter.in))
      throw new Error(`A parameter at ${place} has no name, or no valid "in".`);
    if (parameter.in === "path" && !variables.includes(parameter.name)) continue;
    const name = parameter.in === "header" ? parameter.name.toLowerCase() : parameter.name;
    byPlace.set(`${parameter.in} ${name}`, parameter);
  }
  return [...byPlace.values()].sort((a, b) => PLACES.indexOf(a.in) - PLACES.indexOf(b.in));
}

/** `page[size]` becomes `page_size`, and a query's `id` beside a path's becomes `id_query`. */
function nameArguments(parameters: Parameter[], reserved: string[]): Map<string, Parameter> {
  const ownNames = new Set(parameters.map(({ name }) => name));
  const named = new Map<string, Parameter>();
  for (const parameter of parameters) {
    const isFree = (name: string): boolean =>
      PROPERTY_NAME.test(name) &&
      !named.has(name) &&
      !reserved.includes(name) &&
      (name === parameter.name || !ownNames.has(name));
    const stem = withLegalCharacters(parameter.name, /[^\w.-]+/).slice(0, LONGEST_STEM);
    const withPlace = stem ? `${stem}_${parameter.in}` : parameter.in;
    let name = [parameter.name, stem].find(isFree) ?? withPlace;
    for (let number = 2; !isFree(name); number++) name = `${withPlace}_${number}`;
    named.set(name, parameter);
  }
  return named;
}

function described(given: unknown, notes: string[]): RawSchema {
  const schema = isObject(given) ? given : {};
  const description = [...new Set([...notes, textOf(schema.description)])]
    .filter(Boolean)
    .join(" ");
  return description ? { ...schema, description } : schema;
}
