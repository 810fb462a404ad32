// What a request should be, by the raw document and openapi-fetch. It shares no code with src/openapi.
import { isDeepStrictEqual } from "node:util";
import {
  createQuerySerializer,
  defaultPathSerializer,
  serializeArrayParam,
  serializeObjectParam,
} from "openapi-fetch";
import type { Untyped } from "../src/functions/agent-function.js";

type Raw = Record<string, Untyped>;

export interface RawOperation {
  method: string;
  path: string;
  parameters: Raw[];
  /** Its request body's media types. */
  content: Raw;
}

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

export function listOperations(document: Raw): RawOperation[] {
  function follow(node: Raw | undefined): Raw {
    if (!node?.$ref?.startsWith("#")) return node ?? {};
    const keys = decodeURIComponent(node.$ref).split("/").slice(1);
    return follow(keys.reduce((at, key) => at?.[key.replaceAll("~1", "/")], document));
  }
  return Object.entries<Raw>(document.paths ?? {}).flatMap(([path, given]) => {
    const item = follow(given);
    return METHODS.filter((method) => item[method]).map((method) => {
      const listed = [...(item.parameters ?? []), ...(item[method].parameters ?? [])].map(follow);
      const byPlace = new Map(listed.map((one) => [`${one.in} ${one.name}`, one]));
      const parameters = [...byPlace.values()].map((one) =>
        document.swagger && one.type === "array"
          ? { ...one, explode: one.collectionFormat === "multi" }
          : one,
      );
      const { content = {} } = follow(item[method].requestBody);
      return { method: method.toUpperCase(), path, parameters, content };
    });
  });
}

/** The differences, or undefined for a call that the peer has no rule for. */
export async function compareWithPeer(
  operation: RawOperation,
  args: Raw,
  request: Request,
): Promise<string[] | undefined> {
  const differences: string[] = [];
  function compare(what: string, ours: unknown, theirs: unknown): void {
    if (!isDeepStrictEqual(ours, theirs))
      differences.push(`${what} is ${JSON.stringify(ours)}, not ${JSON.stringify(theirs)}`);
  }

  const given = operation.parameters.flatMap((parameter): Raw[] => {
    const { name, content } = parameter;
    const renamed = name.replace(/[^\w.-]+/g, "_").replace(/^_|_$/g, "");
    const value = args[`${name}_${parameter.in}`] ?? args[name] ?? args[renamed];
    if (value === undefined || value === null) return [];
    return [{ ...parameter, value: content ? JSON.stringify(value) : value }];
  });
  const at = (place: string): Raw[] => given.filter((parameter) => parameter.in === place);
  if ([...at("path"), ...at("query"), ...at("header")].some(isBeyondPeer)) return undefined;

  const url = new URL(request.url);
  compare("the method", request.method, operation.method);
  compare("the path", url.pathname, peerPath(operation.path, at("path"), args));
  compare("the query", pairsOf(url.search), pairsOf(at("query").map(peerQuery).join("&")));
  for (const parameter of at("header")) {
    compare(parameter.name, request.headers.get(parameter.name), peerHeader(parameter));
  }

  const type = request.headers.get("content-type")?.split(";")[0] ?? "";
  const types = Object.keys(operation.content);
  if (args.body !== undefined && types.length > 0 && !types.join().includes("*"))
    compare("whether its media type is listed", types.join().includes(type), true);
  if (type.endsWith("json")) compare("the body", await request.json(), args.body);
  else if (type.includes("form")) {
    const fields = Object.entries(args.body).map(([name, value]) => {
      const encoding = operation.content[type]?.encoding?.[name];
      const isJson = !encoding?.style && isPlainObject(value);
      return { ...encoding, name, value: isJson ? JSON.stringify(value) : value };
    });
    if (fields.some(isBeyondPeer)) return undefined;
    const ours = [...(await request.formData())];
    const files = ours.filter(([, value]) => value instanceof File).map(([name]) => name);
    const isText = ([name]: unknown[]): boolean => !files.includes(name as string);
    const theirs = pairsOf(fields.map(peerQuery).join("&"));
    compare("the form", ours.filter(isText), theirs.filter(isText));
  }
  return differences;
}

function isPlainObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The specification defines no style for values inside values, nor these styles for such values. */
function isBeyondPeer({ value, style }: Raw): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Object.values(value).some((item) => typeof item === "object")) return true;
  return Array.isArray(value) ? style === "deepObject" : /Delimited/.test(style);
}

function peerPath(template: string, parameters: Raw[], args: Raw): string {
  let path = template.split("#")[0] ?? "";
  for (const { name, style, explode } of parameters) {
    const prefix = { label: ".", matrix: ";" }[style as string] ?? "";
    path = path.replace(`{${name}}`, `{${prefix}${name}${explode ? "*" : ""}}`);
  }
  const values = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
  return defaultPathSerializer(path, { ...args, ...values });
}

function peerQuery({ name, value, style = "form", explode = style === "form" }: Raw): string {
  const array = { style, explode };
  const object = { style, explode: explode || style === "deepObject" };
  return createQuerySerializer({ array, object })({ [name]: value });
}

function peerHeader({ name, value, explode = false }: Raw): string {
  const options = { style: "simple", explode, allowReserved: true } as const;
  if (Array.isArray(value)) return serializeArrayParam(name, value, options);
  return isPlainObject(value) ? serializeObjectParam(name, value, options) : String(value);
}

/** Decoded, since a server reads `|` and `%7C` alike. */
function pairsOf(query: string): string[][] {
  return [...new URLSearchParams(query)];
}
