import { fingerprint } from "../base/fingerprint.js";
import { isObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import {
  type ApiDocument,
  dereference,
  type OperationObject,
  type PathItem,
  textOf,
} from "./document.js";
import type { OpenApiOperation } from "./options.js";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const LONGEST_NAME = 50;

export interface Operation extends OpenApiOperation {
  group: string;
  name: string;
  /** Its place in the document, for errors. */
  place: string;
  pathItem: PathItem;
  details: OperationObject;
}

/** All of a document's operations, each with a function name that is legal and its own. */
export function listOperations(
  document: ApiDocument,
  warn: (message: string) => void,
): Operation[] {
  const operations: Operation[] = [];
  for (const [path, given] of Object.entries(document.paths ?? {})) {
    if (path.startsWith("x-") || !isObject(given)) continue;
    const place = `#/paths/${path.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    try {
      const pathItem = dereference(document, given, place);
      for (const [key, details] of Object.entries(pathItem)) {
        if (!METHODS.includes(key) || !isObject(details)) continue;
        const operationId = textOf(details.operationId) || undefined;
        const tags = [details.tags ?? []].flat().map(String);
        operations.push({
          method: key.toUpperCase(),
          path,
          operationId,
          tags,
          group: legalName(tags[0] ?? "") || legalName(path.split("/")[1] ?? "") || "api",
          name: legalName(operationId ?? "") || legalName(key + path.replaceAll("{", "by_")),
          place: `${place}/${key}`,
          pathItem,
          details,
        });
      }
    } catch (error) {
      warn(`Left out the operations of ${path}. ${toError(error).message}`);
    }
  }
  numberRepeatedNames(operations);
  return operations;
}

/** Empty if the text has no Latin letter or digit. A long one ends in a hash of the whole. */
function legalName(text: string): string {
  const name = withLegalCharacters(text, /[^\w-]+/);
  if (name.length <= LONGEST_NAME) return name;
  return `${name.slice(0, LONGEST_NAME - 7)}_${fingerprint(text).slice(0, 6)}`;
}

/** Takes accents off, and joins with `_` what `illegal` separates. */
export function withLegalCharacters(text: string, illegal: RegExp): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").split(illegal).filter(Boolean).join("_");
}

/** The second `list` of a group becomes `list_2`, unless another operation has that name. */
function numberRepeatedNames(operations: Operation[]): void {
  const taken = new Set(operations.map(({ group, name }) => `${group}.${name}`));
  const lastNumbers = new Map<string, number>();
  for (const operation of operations) {
    const { group, name } = operation;
    const path = `${group}.${name}`;
    let number = lastNumbers.get(path);
    while (number !== undefined && taken.has(`${group}.${operation.name}`)) {
      const suffix = `_${++number}`;
      operation.name = name.slice(0, LONGEST_NAME - suffix.length) + suffix;
    }
    lastNumbers.set(path, number ?? 1);
    taken.add(`${group}.${operation.name}`);
  }
}
