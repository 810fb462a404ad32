import { countBytes } from "../base/bytes.js";
import { shorten } from "../base/text.js";
import { toError } from "../base/to-error.js";
import { defineRegistry } from "../client/define-registry.js";
import type { AgentFunction } from "../functions/agent-function.js";
import type { Registry } from "../functions/registry.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { SchemaReader } from "../schema/schema-reader.js";
import { adaptSchema } from "./adapt-schema.js";
import { withheldParameters } from "./credentials.js";
import { type ApiDocument, textOf } from "./document.js";
import { listOperations, type Operation } from "./list-operations.js";
import { loadDocument } from "./load-document.js";
import type { OpenApiOptions } from "./options.js";
import { type Api, type Room, summaryOf, toFunction } from "./to-function.js";

// By default a server takes 2,000 functions in 4 MiB from a page. The rest is for the page's own.
const MOST_FUNCTIONS = 1_900;
const MOST_BYTES = 3_500_000;

/** The functions get the first of these in which they all fit. */
const ROOMS: Room[] = [
  { description: 1_000, parameters: 20_000, returns: 4_000 },
  { description: 600, parameters: 10_000, returns: 1_000 },
  { description: 300, parameters: 4_000, returns: 0 },
  { description: 150, parameters: 1_000, returns: 0 },
];

type Warn = (message: string) => void;

/**
 * Makes a registry with a function for each operation of an OpenAPI 3 or Swagger 2.0 document, given as
 * an object, as JSON or YAML text, or by its address. It rejects if the document can't be read. An
 * operation that can't be offered is named in a warning.
 */
export async function fromOpenApi(
  documentOrUrl: string | URL | object,
  options: OpenApiOptions = {},
): Promise<Registry> {
  const { include = () => true, onWarning = (text) => console.warn(`Pagehand: ${text}`) } = options;
  const { document, url } = await loadDocument(documentOrUrl, options);
  const api: Api = {
    document,
    url,
    options,
    isWithheld: withheldParameters(document, options),
    responseReader: new SchemaReader(document, {
      adapt: (raw) => adaptSchema(raw, document, { leaveOut: "writeOnly" }),
      isForgiving: true,
    }),
  };

  const { title, summary, description } = document.info ?? {};
  const registry = defineRegistry({
    name: shorten(textOf(title), 100) || "API",
    description: shorten(textOf(summary) || textOf(description), DECLARATION_LIMITS.description),
  });
  const operations = listOperations(document, onWarning).filter((one) => include(summaryOf(one)));
  const descriptions = describeGroups(operations, document);
  for (const [operation, fn] of convertAll(operations, api, onWarning)) {
    const description = descriptions.get(operation.group);
    try {
      registry.createGroup({ name: operation.group, description }).register(fn);
    } catch (error) {
      onWarning(leftOut(operation, error));
    }
  }
  return registry;
}

/** By the group's name. Tags in another alphabet give no legal name, so several may share a group. */
function describeGroups(operations: Operation[], document: ApiDocument): Map<string, string> {
  const topics = new Map<string, Set<string>>();
  for (const { group, tags } of operations) {
    const tag = document.tags?.find(({ name }) => name === tags[0]);
    // An ASCII tag says no more than the group's name, which is made of it.
    const isAscii = /^[\x20-\x7e]*$/.test(tags[0] ?? "");
    const about = textOf(tag?.description) || (isAscii ? undefined : tags[0]);
    if (about) topics.set(group, (topics.get(group) ?? new Set<string>()).add(about));
  }
  const join = (all: Set<string>): string =>
    shorten([...all].join("; "), DECLARATION_LIMITS.description);
  return new Map(Array.from(topics, ([group, all]) => [group, join(all)]));
}

/** Converts as many operations as a catalog can hold, and says less of each if that lets more in. */
function convertAll(operations: Operation[], api: Api, warn: Warn): Map<Operation, AgentFunction> {
  const functions = new Map<Operation, AgentFunction>();
  const faulty = new Set<Operation>();
  for (const room of ROOMS) {
    functions.clear();
    let bytes = 0;
    for (const operation of operations) {
      if (faulty.has(operation)) continue;
      if (functions.size === MOST_FUNCTIONS) break;
      try {
        const fn = toFunction(operation, api, room);
        bytes += countBytes(operation.group + JSON.stringify(fn));
        if (bytes > MOST_BYTES) break;
        functions.set(operation, fn);
      } catch (error) {
        faulty.add(operation);
        warn(leftOut(operation, error));
      }
    }
    if (bytes <= MOST_BYTES) break;
  }

  const excess = operations.filter((one) => !functions.has(one) && !faulty.has(one));
  if (excess.length > 0) {
    warn(
      `A page can't offer this many operations. Choose among them with "include". Left out ${excess.length}: ${excess.map(nameOf).join(", ")}.`,
    );
  }
  return functions;
}

function leftOut(operation: Operation, error: unknown): string {
  return `Left out ${nameOf(operation)}. ${toError(error).message}`;
}

function nameOf({ method, path, operationId }: Operation): string {
  return operationId ? `${operationId} (${method} ${path})` : `${method} ${path}`;
}
