import type { Json } from "../base/json.js";
import { findProblems } from "../schema/find-problems.js";
import type { Field } from "./fields.js";
import { AmbiguousNumber } from "./number-text.js";
import { type Draft, fieldValue } from "./values.js";

/** What is wrong with a field. The usual faults have kinds of their own, so that they can be translated. */
export type FieldProblem =
  | { kind: "required" | "number" | "integer" | "json" | "format" }
  | { kind: "minimum" | "maximum"; limit: number }
  | { kind: "ambiguous"; readings: AmbiguousNumber["readings"] }
  | { kind: "other"; text: string };

/** A value that the form was given is never at fault. */
export function fieldProblem(field: Field, draft: Draft): FieldProblem | undefined {
  const text = draft[field.key];
  if (text === undefined) return field.required && !field.isSet ? { kind: "required" } : undefined;

  let value: Json | undefined;
  try {
    value = fieldValue(field, text);
  } catch (error) {
    if (error instanceof AmbiguousNumber) return { kind: "ambiguous", readings: error.readings };
    return { kind: field.kind === "json" ? "json" : "number" };
  }
  if (value === undefined) return field.required ? { kind: "required" } : undefined;

  const [problem] = findProblems(value, field.schema);
  if (!problem) return undefined;
  if (text === "") return { kind: "required" };
  const { minimum, maximum } = field.schema;
  if (typeof value === "number") {
    if (minimum !== undefined && value < minimum) return { kind: "minimum", limit: minimum };
    if (maximum !== undefined && value > maximum) return { kind: "maximum", limit: maximum };
    if (field.types.includes("integer") && !Number.isInteger(value)) return { kind: "integer" };
  }
  const isMalformed = /^must (match|have the format) /.test(problem);
  return isMalformed ? { kind: "format" } : { kind: "other", text: problem };
}
