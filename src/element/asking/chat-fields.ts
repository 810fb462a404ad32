import type { JsonObject } from "../../base/json.js";
import { type Field, formFields } from "../../form/fields.js";
import { decimalMarkOf } from "../../form/number-text.js";
import type { Draft } from "../../form/values.js";
import type { JsonSchema } from "../../protocol/catalog.js";
import type { View } from "../chat-part.js";
import { fileNames } from "../files/file-names.js";
import { asFileChoice } from "./file-fields.js";

/** A form's fields in the chat's language and with its files. Only these can read its draft. */
export function chatFields(
  schema: JsonSchema,
  values: JsonObject,
  draft: Draft,
  { language, snapshot }: View,
): Field[] {
  const files = fileNames(snapshot.messages);
  const fields = formFields(schema, values, { decimalMark: decimalMarkOf(language) });
  return fields.map((field) => asFileChoice(field, files, draft[field.key]));
}
