import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import { revealHidden } from "../../element/conversation/plain-words.js";
import type { ContextSeen, TranscriptTurn } from "../../protocol/console.js";
import { block } from "./call.js";

type Context = TranscriptTurn<Message>["context"];

/** What the model was given beside the user's message. */
export function startingContext(context: Context): TemplateResult {
  const { now, entries, matches, passages, summary } = context;
  return html`<details class="context">
    <summary>Context that the model had</summary>
    ${text("The user's clock and language", now)}
    ${entries.map(entry)}
    ${text("Functions that matched the message", matches.join("\n"))}
    ${passages.map(({ title, path, passage }) => text(`Help page: ${title} (${path})`, passage))}
    ${text("Summary of earlier turns", summary)}
    ${entries.length === 0 ? html`<p class="note">The page gave no context with this message.</p>` : nothing}
  </details>`;
}

/** How the page had changed once a call had run. */
export function contextAfter(callId: string, { updates }: Context): TemplateResult[] {
  return updates
    .filter(({ afterCall }) => afterCall === callId)
    .map(
      ({ entries, functions }) => html`<details class="context">
        <summary>The page changed</summary>
        ${entries.map(entry)} ${text("Functions", functions.join("\n"))}
      </details>`,
    );
}

function entry({ label, value }: ContextSeen): TemplateResult {
  return block(html`<bdi>${label}</bdi>`, html`<p class="value json">${revealHidden(value)}</p>`);
}

function text(caption: string, value: string | undefined): unknown {
  if (!value) return nothing;
  return block(caption, html`<p class="value" dir="auto">${revealHidden(value)}</p>`);
}
