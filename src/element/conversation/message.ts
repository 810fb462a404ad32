import { html, nothing, type TemplateResult } from "lit";
import type { Message, MessagePart } from "../../client/snapshot.js";
import { isFinished } from "../../functions/call-view.js";
import type { UndoOptions, UndoOutcome } from "../../protocol/undo.js";
import { callFiles, messageFiles } from "../files/file-list.js";
import { type FileNames, withFileNames } from "../files/file-names.js";
import type { Progress } from "../markdown/reply-view.js";
import type { Translate } from "../strings.js";
import { callCard } from "./call-card.js";
import { markdown } from "./markdown.js";
import { reasoning } from "./reasoning.js";
import { sourceList } from "./source-list.js";

export interface MessageProps {
  t: Translate;
  /** The assistant's name. */
  title: string;
  isLast: boolean;
  /** Nothing is on its way just now, though the turn hasn't ended. */
  isStalled: boolean;
  /** The ids of the calls whose card is open, and the places of unfolded reasoning. */
  expanded: ReadonlySet<string>;
  fileNames: FileNames;
  unseenFiles: Message["unseenFiles"];
  /** What the function's `render` drew for a call. */
  appCard(invocationId: string): TemplateResult | undefined;
  onToggle(key: string): void;
  onUndo(invocationId: string, options: UndoOptions): Promise<UndoOutcome>;
}

export function userMessage(message: Message, t: Translate): TemplateResult {
  const { content, status } = message;
  return html`<div class="mine" data-status=${status}>
    <span class="unseen">${t("you")}:</span>
    ${messageFiles(message, t)}
    ${content ? html`<p part="message user-message" dir="auto">${content}</p>` : nothing}
    ${status === "QUEUED" ? note(t("queued")) : nothing}
  </div>`;
}

export function assistantMessage(message: Message, props: MessageProps): TemplateResult {
  const { t, title, isLast, isStalled } = props;
  const { parts, status, truncated } = message;
  const isLive = status === "IN_PROGRESS";
  const last = parts.at(-1);
  const awaitsModel = !last || (last.type === "call" && isFinished(last.call.status));
  const dots = html`<div class="thinking" role="img" aria-label=${t("working")}><i></i><i></i><i></i></div>`;
  // While it is busy, a screen reader waits and doesn't read each fragment of the stream.
  return html`<div part="message assistant-message" aria-busy=${isLive}>
    <span class="unseen">${title}:</span>
    ${parts.map((part, index) => messagePart(part, `${message.id} ${index}`, part === last ? progressOf(message) : "whole", props))}
    ${isLive && awaitsModel && !isStalled ? dots : nothing}
    ${sourceList(message, t)}
    ${truncated ? note(t("truncated")) : nothing}
    ${status === "CANCELED" ? note(t("stopped")) : nothing}
    ${status === "ERROR" && !isLast ? note(t("unfinished")) : nothing}
  </div>`;
}

/** How far a message's last part has come. */
function progressOf({ status, truncated }: Message): Progress {
  if (status === "IN_PROGRESS") return "growing";
  return status === "DONE" && !truncated ? "whole" : "cut";
}

/** Each kind of part has a file of its own, and a case here. `place` names where it stands. */
function messagePart(
  part: MessagePart,
  place: string,
  progress: Progress,
  props: MessageProps,
): unknown {
  switch (part.type) {
    case "text":
      return markdown(part.text, progress, props.t);
    case "reasoning":
      return reasoning(part.text, {
        t: props.t,
        isGrowing: progress === "growing",
        isExpanded: props.expanded.has(place),
        onToggle: () => props.onToggle(place),
      });
    case "call": {
      const id = part.call.invocationId;
      const card = callCard(withFileNames(part.call, props.fileNames), {
        t: props.t,
        custom: props.appCard(id),
        isExpanded: props.expanded.has(id),
        onToggle: () => props.onToggle(id),
        onUndo: (options) => props.onUndo(id, options),
      });
      return [card, callFiles(part.call, props.unseenFiles, props.t)];
    }
  }
}

function note(text: string): TemplateResult {
  return html`<p class="note">${text}</p>`;
}
