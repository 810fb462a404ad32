import type { ModelTool } from "../model.js";
import { type Field, type Shape, shapeOfParameters } from "./shape.js";

const JSON_RULES = String.raw`
any ::= string | number | boolean | null | "[" (any (", " any)*)? "]" | "{" (string ": " any (", " string ": " any)*)? "}"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
null ::= "null"`;

/**
 * A GBNF grammar for one call as a line of JSON. Unlike node-llama-cpp's own grammars, it lets
 * optional properties be left out.
 */
export function callGrammar(tools: readonly ModelTool[]): string {
  const rules: string[] = [];

  /** Adds a rule, and gives its name. */
  function rule(body: string): string {
    const name = `r${rules.length + 1}`;
    rules.push(`${name} ::= ${body}`);
    return name;
  }

  function value(shape: Shape): string {
    switch (shape.kind) {
      case "enum":
        return rule(shape.values.map((one) => literal(JSON.stringify(one))).join(" | "));
      case "union":
        return rule(shape.options.map(value).join(" | "));
      case "array":
        return rule(`"[" ${list(value(shape.items))} "]"`);
      case "map":
        return rule(`"{" ${list(`string ": " ${value(shape.values)}`)} "}"`);
      case "object":
        return rule(`"{" ${members(shape.fields)} "}"`);
      default:
        return shape.kind;
    }
  }

  /** Built from the last field back. `first` starts the object, and `later` follows a member. */
  function members(fields: Field[]): string {
    let first = '""';
    let later = '""';
    for (const { name, shape, required } of fields.toReversed()) {
      const member = `${literal(`${JSON.stringify(name)}: `)} ${value(shape)}`;
      first = rule(required ? `${member} ${later}` : `${member} ${later} | ${first}`);
      later = rule(`(", " ${member})${required ? "" : "?"} ${later}`);
    }
    return first;
  }

  const calls = tools.map(({ name, parameters }) => {
    const start = literal(`{"name": ${JSON.stringify(name)}, "arguments": `);
    return `${start} ${value(shapeOfParameters(parameters))} "}"`;
  });
  return [`root ::= (${calls.join(" | ")}) "\\n"`, ...rules, JSON_RULES, ""].join("\n");
}

function list(item: string): string {
  return `(${item} (", " ${item})*)?`;
}

/** `text` is JSON, so it holds no control characters to escape. */
function literal(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
