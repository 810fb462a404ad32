import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { AgentClient } from "../client/agent-client.js";

/** The oldest call that waits for a person, whoever made it. */
export function approvalBar(client: AgentClient): unknown {
  const { approvals } = client.getSnapshot();
  const [approval] = approvals;
  if (!approval) return nothing;
  const { invocationId, functionName, question, description, changed } = approval;
  const more = approvals.length > 1 ? ` (1 of ${approvals.length})` : "";
  const bar: TemplateResult = html`<div class="approval" role="group" aria-label="Approval needed" tabindex="-1">
    <div role="alert">
      <strong>${question ?? `Allow ${functionName}?`}${more}</strong>
      ${changed ? html`<span>This changed after it was approved.</span>` : nothing}
      <code>${functionName}(${JSON.stringify(approval.arguments)})</code>
    </div>
    <button class="button" @click=${() => client.rejectFunction(invocationId)}>Decline</button>
    <button class="button primary" @click=${() => client.approveFunction(invocationId)}>Approve</button>
  </div>`;
  // Each question gets new buttons, which have no focus and take no click for their first moment.
  return keyed(JSON.stringify([invocationId, question, description]), bar);
}
