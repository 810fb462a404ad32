import type { JsonSchema } from "../../protocol/catalog.js";
import { agentRuleOf } from "../read/off-limits.js";
import { buttonChoiceOf, withButtonChoice } from "./button-choice.js";
import { formSchema } from "./field-schema.js";
import { type Control, fieldsOf, legalName } from "./fields.js";
import { attribute, destinationOf, subjectOf, submitButtonOf } from "./form-parts.js";
import { maySubmit } from "./may-submit.js";

export interface FormDeclaration {
  name: string;
  description: string;
  parameters: JsonSchema;
  requiresApproval: boolean;
}

const LONGEST_NAME = 50;

const SUBMITS = "Fills in this form on the page and submits it.";
const FILLS = "Only fills in this form on the page. The user then submits it.";

export function declareForm(form: HTMLFormElement): FormDeclaration {
  const fields = fieldsOf(form);
  const submits = maySubmit(form);
  const controls = fields.flatMap((field): Control[] => field.controls);
  const button = submits ? submitButtonOf(form) : undefined;
  const touched = [form, ...controls, ...(button ? [button] : [])];
  const own = attribute(form, "tooldescription")?.trim();
  const schema = formSchema(fields);
  const choice = buttonChoiceOf(form, fields);
  return {
    name: legalName(attribute(form, "toolname") ?? "", LONGEST_NAME),
    description: [own && asSentence(own), submits ? SUBMITS : FILLS].filter(Boolean).join("\n"),
    parameters: choice ? withButtonChoice(schema, choice, submits) : schema,
    requiresApproval:
      touched.some((element) => agentRuleOf(element) === "confirm") ||
      (submits && leavesOrigin(form)),
  };
}

function asSentence(text: string): string {
  return /\p{Sentence_Terminal}$/u.test(text) ? text : `${text}.`;
}

function leavesOrigin(form: HTMLFormElement): boolean {
  const { url, method } = destinationOf(form);
  // React gives a form with an action function a `javascript:` address, which it never loads.
  if (method === "dialog" || url.startsWith("javascript:")) return false;
  return !URL.canParse(url) || new URL(url).origin !== location.origin;
}

export interface DeclaredForm {
  form: HTMLFormElement;
  declaration: FormDeclaration;
}

/**
 * One form for each name. That is the first, unless others of the same description act on other
 * things, as in the rows of a table: the model would take it for whichever it meant.
 */
export function declareForms(
  forms: HTMLFormElement[],
  warn: (message: string) => void,
): DeclaredForm[] {
  const byName = new Map<string, HTMLFormElement[]>();
  for (const form of forms) {
    const toolName = attribute(form, "toolname") ?? "";
    const name = legalName(toolName, LONGEST_NAME);
    if (!name) warn(`The toolname "${toolName}" needs Latin letters or digits.`);
    else byName.set(name, [...(byName.get(name) ?? []), form]);
  }

  return [...byName].flatMap(([name, sameName]) => {
    const [form, ...others] = sameName as [HTMLFormElement, ...HTMLFormElement[]];
    const isAmbiguous = others.some(
      (other) =>
        attribute(other, "tooldescription") === attribute(form, "tooldescription") &&
        subjectOf(other) !== subjectOf(form),
    );
    if (others.length > 0) {
      const offered = isAmbiguous ? "none of them is" : "only the first is";
      warn(`Several forms have the toolname "${name}", so ${offered} offered. Give each its own.`);
    }
    return isAmbiguous ? [] : [{ form, declaration: declareForm(form) }];
  });
}
