import { upgradeFromTwoToThree } from "@scalar/openapi-upgrader/2.0-to-3.0";
import { isObject } from "../base/json.js";
import type { RawSchema } from "../schema/emit-json-schema.js";
import { type ApiDocument, dereference, type MediaType, type Style } from "./document.js";

const FORM_TYPES = ["application/x-www-form-urlencoded", "multipart/form-data"];

const LIST_STYLES: Record<string, Style> = {
  ssv: { style: "spaceDelimited", explode: false },
  tsv: { style: "tabDelimited", explode: false },
  pipes: { style: "pipeDelimited", explode: false },
  multi: { style: "form", explode: true },
};

/**
 * Converts Swagger 2.0. What the library gets wrong is settled first: the scheme of a document that
 * names none, parameters that are shared, the delimiters of lists, and the rules of form fields.
 */
export function upgradeSwagger(original: RawSchema, url: URL | undefined): ApiDocument {
  const document: ApiDocument = { ...structuredClone(original), swagger: "2.0" };
  const schemes = [document.schemes ?? url?.protocol.slice(0, -1) ?? "https"].flat();
  document.schemes = schemes.includes("https") ? ["https"] : schemes;

  for (const item of Object.values(document.paths ?? {})) {
    if (!isObject(item)) continue;
    const shared = item.parameters ?? [];
    delete item.parameters;
    for (const operation of Object.values(item).filter(isObject)) {
      const parameters = allParameters([shared, operation.parameters ?? []].flat(), document);
      const fields = parameters.filter((parameter) => parameter.in === "formData");
      operation.parameters = parameters.filter((parameter) => !fields.includes(parameter));
      if (fields.length > 0)
        operation.requestBody = formBody(fields, operation.consumes ?? document.consumes);
    }
  }
  return upgradeFromTwoToThree(document) as ApiDocument;
}

/** Copies of the parameters, of which a later one replaces an earlier one of its name and place. */
function allParameters(listed: unknown[], document: ApiDocument): RawSchema[] {
  const byPlace = new Map<unknown, RawSchema>();
  for (const given of listed.filter(isObject)) {
    try {
      const parameter = dereference(document, given, "parameters");
      const style = LIST_STYLES[String(parameter.collectionFormat)];
      byPlace.set(`${parameter.in} ${parameter.name}`, { ...parameter, ...style });
    } catch {
      // A broken reference stays, so that it costs only its own operation.
      byPlace.set(given, given);
    }
  }
  return [...byPlace.values()];
}

function formBody(fields: RawSchema[], consumes: unknown): RawSchema {
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = fields.map(({ name, required: _, ...schema }) => [name, schema]);
  const lists = fields.filter(({ type }) => type === "array");
  const media: MediaType = {
    schema: { type: "object", properties: Object.fromEntries(properties), required },
    encoding: Object.fromEntries(
      lists.map(({ name, style = "form", explode = false }) => [name, { style, explode }]),
    ),
  };
  const named = FORM_TYPES.filter((type) => [consumes].flat().includes(type));
  const types = named.length > 0 ? named : FORM_TYPES;
  return {
    required: required.length > 0,
    content: Object.fromEntries(types.map((type) => [type, media])),
  };
}
