import { html, nothing, type TemplateResult } from "lit";
import type { Message, MessagePart } from "../../client/snapshot.js";
import { markdown } from "../../element/conversation/markdown.js";
import { userMessage } from "../../element/conversation/message.js";
import { reasoning } from "../../element/conversation/reasoning.js";
import { callFiles } from "../../element/files/file-list.js";
import type { Translate } from "../../element/strings.js";
import type { TranscriptTurn } from "../../protocol/console.js";
import type { Feedback } from "../../protocol/message-actions.js";
import { formatCost, formatCount, formatDuration, formatShare, NONE } from "../format.js";
import { type IconName, icon } from "../parts/icons.js";
import { moment, pill, statusPill, type Tone } from "../parts/labels.js";
import { block, inspectedCall } from "./call.js";
import { contextAfter, startingContext } from "./context.js";

export type Turn = TranscriptTurn<Message>;

export interface TurnProps {
  t: Translate;
  currency: string | undefined;
  /** The address that leads to this turn, and whether that is the present one. */
  link: string;
  isLinked: boolean;
  /** By a call's id, or the place of some reasoning. */
  isExpanded(key: string): boolean;
  onToggle(key: string): void;
  onSaveCase(): void;
}

export function turnCard(turn: Turn, props: TurnProps): TemplateResult {
  const [question, answer] = turn.messages;
  const { t, link, isLinked, onSaveCase } = props;
  return html`<article class="card turn" tabindex="-1" aria-current=${isLinked ? "location" : nothing}>
    <div class="card-head">
      <div class="row">
        <h2><a href=${link}>Turn ${formatCount(turn.position + 1)}</a></h2>
        ${statusPill(turn.status)}
        ${turn.replacedBy ? pill("neutral", icon("pencil"), "Replaced by an edit") : nothing}
        <span class="muted">${moment(question.createdAt)}</span>
      </div>
      <button class="button" @click=${onSaveCase}>${icon("flask")}Save as test case</button>
    </div>
    <div class="list">
      ${userMessage(question, t)}
      ${startingContext(turn.context)}
      <div part="message assistant-message">
        <span class="unseen">Assistant:</span>
        ${answer.parts.map((part, index) => answerPart(part, index, turn, props))}
      </div>
      ${remarks(turn)}
    </div>
    ${figures(turn, props.currency)}
  </article>`;
}

function answerPart(part: MessagePart, index: number, turn: Turn, props: TurnProps): unknown {
  const { t } = props;
  const [question, { parts, status, truncated }] = turn.messages;
  const key = part.type === "call" ? part.call.invocationId : `${turn.id} ${index}`;
  const folding = { t, isExpanded: props.isExpanded(key), onToggle: () => props.onToggle(key) };
  switch (part.type) {
    case "text": {
      const isCut = index === parts.length - 1 && (status !== "DONE" || truncated);
      return markdown(part.text, isCut ? "cut" : "whole", t);
    }
    case "reasoning":
      return reasoning(part.text, { ...folding, isGrowing: false });
    case "call":
      return [
        inspectedCall(part.call, { ...folding, details: turn.calls[key] }),
        callFiles(part.call, question.unseenFiles, t),
        contextAfter(key, turn.context),
      ];
  }
}

/** What went wrong, and what the user thought. */
function remarks({ error, warnings, ratedAnswers, messages: [, answer] }: Turn): unknown[] {
  const problem = (tone: Tone, { code, message }: Turn["warnings"][number]): TemplateResult =>
    remark(tone, "alert", html`<code>${code}</code>`, message);
  return [
    error ? problem("bad", error) : nothing,
    warnings.map((warning) => problem("warning", warning)),
    answer.feedback ? rating(answer.feedback, "") : nothing,
    ratedAnswers.map(({ text, feedback }) => [
      rating(feedback, ", for an answer that was then written again"),
      block("That answer", html`<p class="value" dir="auto">${text}</p>`),
    ]),
  ];
}

function rating({ rating: way, comment }: Feedback, suffix: string): TemplateResult {
  return way === "up"
    ? remark("good", "thumbUp", `Thumbs up${suffix}`, comment)
    : remark("bad", "thumbDown", `Thumbs down${suffix}`, comment);
}

function remark(
  tone: Tone,
  name: IconName,
  title: unknown,
  text: string | undefined,
): TemplateResult {
  return html`<div class="remark" data-tone=${tone}>
    ${icon(name)}<b>${title}</b>${text ? html`<p dir="auto">${text}</p>` : nothing}
  </div>`;
}

function figures(turn: Turn, currency: string | undefined): TemplateResult {
  const { inputTokens, cachedInputTokens, outputTokens } = turn.usage;
  const rows = [
    ["First text", formatDuration(turn.timeToFirstText)],
    ["Answer", formatDuration(turn.timeToAnswer)],
    ["Input tokens", formatCount(inputTokens)],
    ["Cached", formatShare(cachedInputTokens, inputTokens)],
    ["Output tokens", formatCount(outputTokens)],
    ...(currency ? [["Cost", formatCost(turn.cost, currency)]] : []),
    ["Model", turn.models.map(({ model }) => model).join(", ") || NONE],
  ];
  return html`<dl class="figures">${rows.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
