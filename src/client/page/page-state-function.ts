import type {
  AgentFunction,
  SchemaInput,
  Untyped,
  UntypedParams,
} from "../../functions/agent-function.js";
import type { ContextSource } from "./page-declarations.js";

/** A filter, a sort order, a form field: something on the page that the agent can read and set. */
export interface PageControl<Value = Untyped> {
  name: string;
  description: string;
  /** The JSON Schema of its value. */
  schema: SchemaInput;
  get(): Value;
  set?(value: Value): unknown;
}

export interface PageStateOptions {
  /** Takes the whole patch at once, in place of the controls' own setters. It is awaited. */
  set?(patch: UntypedParams): unknown;
}

/** Undefined when no control can be set. */
export function pageStateFunction(
  controls: readonly PageControl[],
  options: PageStateOptions,
): AgentFunction | undefined {
  const settable = controls.filter((control) => control.set ?? options.set);
  if (settable.length === 0) return undefined;
  return {
    name: "setPageState",
    description: "Changes controls on the current page. Pass only the ones to change.",
    parameters: {
      type: "object",
      properties: Object.fromEntries(
        settable.map(({ name, description, schema }) => [name, { ...schema, description }]),
      ),
      additionalProperties: false,
    },
    async handler(patch) {
      if (options.set) await options.set(patch);
      else {
        for (const control of settable) {
          if (Object.hasOwn(patch, control.name)) await control.set?.(patch[control.name]);
        }
      }
      return { applied: patch };
    },
  };
}

export function pageStateContext(controls: readonly PageControl[]): ContextSource {
  return {
    description: "The current values of the page's controls",
    data: async () =>
      Object.fromEntries(
        await Promise.all(controls.map(async (control) => [control.name, await control.get()])),
      ),
  };
}
