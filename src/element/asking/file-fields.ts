// The model names a file by its id, and a person knows it by its name.
import type { Field } from "../../form/fields.js";
import type { FileNames } from "../files/file-names.js";

/** A field that holds files' ids becomes a choice among the conversation's files. */
export function asFileChoice(field: Field, files: FileNames, typed: string | undefined): Field {
  // A choice holds JSON. What was typed into a text field stays there when the call is asked about again.
  if (typed && !/^(\[".*"\]|".*")$/.test(typed)) return field;
  const choices = [...files.keys()] as string[];
  if (field.kind === "text" && files.has(field.text))
    return { ...field, kind: "choice", choices, text: JSON.stringify(field.text) };
  if (field.kind !== "text-lines") return field;

  // Checkboxes can show neither another order nor a repeat.
  const ids = field.text.split("\n");
  const ticked = choices.filter((id) => ids.includes(id));
  const canShow = ticked.length > 0 && ticked.join("\n") === field.text;
  return canShow ? { ...field, kind: "several", choices, text: JSON.stringify(ids) } : field;
}

/** The names of the files whose ids are in a text, in the text's order. */
export function namesIn(text: string, files: FileNames): string[] {
  return (text.match(/[\w-]+/g) ?? []).flatMap((word) => files.get(word) ?? []);
}
