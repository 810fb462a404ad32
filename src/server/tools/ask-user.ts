import { isObject, type Json, type JsonObject } from "../../base/json.js";
import type { JsonSchema } from "../../protocol/catalog.js";
import type { QuestionBody } from "../../protocol/questions.js";
import { findProblems } from "../../schema/find-problems.js";
import { mendSlips } from "../../schema/mend-slips.js";
import type { ModelTool } from "../models/model.js";

const MOST_CHOICES = 20;
const MOST_FIELDS = 12;

/** Offered to the model while the page can show questions, unless the app has a function of this name. */
export const ASK_USER: ModelTool = {
  name: "ask_user",
  description:
    "Asks the user for something that you need in order to go on, and waits for the answer. " +
    "Give `choices` to pick from, or `fields` for a small form. They may answer in their own words instead. " +
    "Don't use it for what you can look up, or to ask for approval.",
  parameters: {
    type: "object",
    properties: {
      question: { type: "string", description: "Plain text, like the choices: no Markdown" },
      choices: { type: "array", items: { type: "string" } },
      multiple: { type: "boolean", description: "Lets the user pick several choices" },
      fields: {
        type: "object",
        additionalProperties: true,
        description:
          'A flat JSON Schema, such as {"type":"object","properties":{"day":{"type":"string","format":"date","title":"Day"}},"required":["day"]}',
      },
    },
    required: ["question"],
  },
};

const text = (maxLength: number): JsonSchema => ({ type: "string", maxLength });

const OPTIONS: JsonSchema = {
  type: "array",
  items: { ...text(200), type: ["string", "number"] },
  minItems: 1,
  maxItems: 100,
};

/** The keywords that a field keeps. `pattern` isn't one: a model's could hang the page or the server. */
const FIELD_KEYWORDS: Record<string, JsonSchema> = {
  type: { enum: ["string", "number", "integer", "boolean", "array"] },
  title: text(200),
  description: text(500),
  enum: OPTIONS,
  items: { type: "object", properties: { enum: OPTIONS }, required: ["enum"] },
  default: {},
  format: text(50),
  minimum: { type: "number" },
  maximum: { type: "number" },
  minLength: { type: "integer" },
  maxLength: { type: "integer" },
  minItems: { type: "integer" },
  maxItems: { type: "integer" },
};

/** Stricter than what the model is shown, which is kept short. */
const ARGUMENTS: JsonSchema = {
  type: "object",
  properties: {
    question: text(2_000),
    choices: { type: "array", items: text(200), maxItems: MOST_CHOICES },
    multiple: { type: "boolean" },
    fields: {
      type: "object",
      properties: {
        type: { const: "object" },
        properties: {
          type: "object",
          additionalProperties: { type: "object", properties: FIELD_KEYWORDS },
        },
        required: { type: "array", items: { type: "string" } },
      },
    },
  },
  required: ["question"],
};

/** The question in a call's arguments, or what the model must change. */
export function readQuestion(args: JsonObject): QuestionBody | { problems: string[] } {
  const { value } = mendSlips(args, ARGUMENTS);
  const misshapen = findProblems(value, ARGUMENTS);
  if (misshapen.length > 0) return { problems: misshapen };

  const given = value as unknown as QuestionBody;
  const question = given.question.trim();
  // Some models fill in every parameter, and leave empty those that they don't mean.
  const choices = [...new Set(given.choices)].filter((choice) => choice.trim());
  const hasFields = given.fields !== undefined && Object.keys(given.fields).length > 0;
  if (!question) return { problems: ["question: must not be empty"] };
  if (choices.length > 0 && hasFields)
    return { problems: ["give choices or fields, not both. A field can have an enum"] };
  if (choices.length > 0) return { question, choices, ...(given.multiple && { multiple: true }) };
  if (!given.fields || !hasFields) return { question };

  const fields = keepKnownKeywords(given.fields);
  const problems = formProblems(fields);
  return problems.length > 0 ? { problems } : { question, fields };
}

function keepKnownKeywords({ properties = {}, required = [] }: JsonSchema): JsonSchema {
  const fields = Object.entries(properties).map(([name, given]) => {
    const known = Object.entries(given).filter(([key]) => Object.hasOwn(FIELD_KEYWORDS, key));
    const field: JsonSchema = Object.fromEntries(known);
    if (isObject(field.items)) field.items = { enum: field.items.enum as Json[] };
    if (!field.type && !field.enum) field.type = field.items ? "array" : "string";
    if (field.default !== undefined && findProblems(field.default, field).length > 0)
      delete field.default;
    return [name, field];
  });
  return {
    type: "object",
    properties: Object.fromEntries(fields),
    required,
    additionalProperties: false,
  };
}

/** Why nobody could fill the form in. */
function formProblems({ properties = {}, required = [] }: JsonSchema): string[] {
  const fields = Object.entries(properties) as [string, JsonSchema][];
  if (fields.length === 0 || fields.length > MOST_FIELDS)
    return [`fields.properties: must have 1 to ${MOST_FIELDS} fields, each with its schema`];
  const problems = required
    .filter((name) => !Object.hasOwn(properties, name))
    .map((name) => `fields.required: "${name}" is not in fields.properties`);
  for (const [name, field] of fields) {
    const at = `fields.properties.${name}`;
    if (field.type === "array" && !field.items)
      problems.push(`${at}: a list needs items.enum, the values to pick from`);
    if (field.enum?.some((option) => findProblems(option, field).length > 0))
      problems.push(`${at}: every value of enum must fit the field's type and bounds`);
    if ((field.minimum ?? -Infinity) > (field.maximum ?? Infinity))
      problems.push(`${at}: minimum must not be above maximum`);
  }
  return problems;
}
