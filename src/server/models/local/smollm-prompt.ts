import { Template } from "@huggingface/jinja";
import type { Json } from "../../../base/json.js";
import type { AssistantMessage, ModelMessage, Prompt } from "../model.js";
import { textOfParts } from "../user-text.js";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export const CALL_START = "<tool_call>";
export const CALL_END = "</tool_call>";
/** How each reply starts when reasoning is off. */
export const NO_THOUGHTS = "<think>\n\n</think>\n";

/** Stands for the instructions in the template, which would obey a "/think" in a page's persona. */
const INSTRUCTIONS = "{instructions}";
/** Without this, a greeting is often answered in JSON. */
const FORM = "To act, reply with a <tool_call>. Otherwise reply in plain words, never in JSON.";

/**
 * The system message comes from the model's own chat template. With the same said in other words,
 * SmolLM3 describes a call instead of making it. The template has no form for calls and results.
 */
export function smolLmPrompt(template: string, { system, tools, messages }: Prompt): ChatMessage[] {
  const header = new Template(template)
    .render({
      messages: [{ role: "system", content: INSTRUCTIONS }],
      enable_thinking: false,
      xml_tools: tools.map(({ name, description, parameters }) =>
        JSON.stringify({ name, description, parameters }),
      ),
    })
    .replace(/^<\|im_start\|>system\n|<\|im_end\|>\n$/g, "")
    .replace(INSTRUCTIONS, () => (tools.length > 0 ? `${system}\n- ${FORM}` : system));
  return [{ role: "system", content: header }, ...messages.map(toChatMessage)];
}

function toChatMessage(message: ModelMessage): ChatMessage {
  switch (message.role) {
    case "user":
      // Its `matches` are left out, since this model gets the best matches as tools.
      return {
        role: "user",
        content: `${message.context}\n\n${textOfParts(message.parts)}`.trim(),
      };
    case "assistant":
      return {
        role: "assistant",
        content: NO_THOUGHTS + message.parts.flatMap(describePart).join("\n"),
      };
    case "tool":
      return {
        role: "user",
        content: message.results
          .map(({ content }) => `<tool_response>\n${content}\n</tool_response>`)
          .join("\n"),
      };
  }
}

function describePart(part: AssistantMessage["parts"][number]): string[] {
  if (part.type === "reasoning") return [];
  if (part.type === "text") return [part.text];
  return [`${CALL_START}\n${spaced({ name: part.name, arguments: part.arguments })}\n${CALL_END}`];
}

/** JSON as the model writes it: on one line, with a space after each comma and colon. */
function spaced(value: Json): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
}
