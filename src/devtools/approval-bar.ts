import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { oneLine } from "../catalog/markdown.js";
import type { AgentClient } from "../client/agent-client.js";

/** The oldest call that waits for a person, whoever made it. */
export function approvalBar(client: AgentClient): unknown {
  const { approvals } = client.getSnapshot();
  if (!approvals[0]) return nothing;
  const { invocationId, functionName, question, arguments: args } = approvals[0];
  const more = approvals.length > 1 ? ` (1 of ${approvals.length})` : "";
  const bar: TemplateResult = html`<div class="approval" role="group" aria-label="Approval needed" tabindex="-1">
    <div role="alert">
      <strong>${question ?? `Allow ${functionName}?`}${more}</strong>
      <code>${functionName}(${oneLine(JSON.stringify(args), 300)})</code>
    </div>
    <button class="button" @click=${() => client.rejectFunction(invocationId)}>Decline</button>
    <button class="button primary" @click=${() => client.approveFunction(invocationId)}>Approve</button>
  </div>`;
  // New buttons for each call, so that a repeated key can't answer the next one.
  return keyed(invocationId, bar);
}
