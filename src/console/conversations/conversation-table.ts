import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import type { ConversationSummary, TurnMatch } from "../../protocol/console.js";
import type { Address } from "../address.js";
import { counted, formatCount } from "../format.js";
import { icon } from "../parts/icons.js";
import { moment, pill, statusPill, userLink } from "../parts/labels.js";

export function conversationTable(
  conversations: ConversationSummary[],
  address: Address,
  matches: TurnMatch[] = [],
): TemplateResult {
  const matchOf = new Map(matches.map((match) => [match.conversationId, match]));
  return html`<table class="data conversations">
    <thead>
      <tr>
        <th>Conversation</th><th>User</th><th>Outcome</th>
        <th class="number">Turns</th><th class="number">Last active (UTC)</th>
      </tr>
    </thead>
    <tbody>${conversations.map((conversation) => row(conversation, matchOf.get(conversation.id), address))}</tbody>
  </table>`;
}

function row(
  conversation: ConversationSummary,
  match: TurnMatch | undefined,
  address: Address,
): TemplateResult {
  const { id, title, user, tenant, turns, updatedAt } = conversation;
  const link = address.to(["conversations", id], { turn: turns > 1 ? match?.turnId : undefined });
  const excerpt = match?.text === title ? undefined : match?.text;
  return html`<tr>
    <th scope="row">
      <a class="clip title" dir="auto" href=${link}>${title.trim() || "Untitled"}</a>
      ${excerpt ? html`<p class="excerpt muted" dir="auto">${excerpt}</p>` : nothing}
    </th>
    <td><div class="who">${userLink(user, address)}${tenant ? html`<bdi class="clip muted">${tenant}</bdi>` : nothing}</div></td>
    <td><div class="pills">${outcome(conversation)}</div></td>
    <td class="number turns">${formatCount(turns)}</td>
    <td class="number muted">${moment(updatedAt)}</td>
  </tr>`;
}

function outcome({ status, failures, feedback }: ConversationSummary): unknown[] {
  const earlierFailures = status === "ERROR" ? failures - 1 : failures;
  const thumbs = (count: number, way: string): TemplateResult =>
    html`${formatCount(count)}<span class="unseen">thumbs ${way}</span>`;
  return [
    statusPill(status),
    earlierFailures > 0 ? pill("bad", counted(failures, "failure")) : nothing,
    feedback.up > 0 ? pill("good", icon("thumbUp"), thumbs(feedback.up, "up")) : nothing,
    feedback.down > 0 ? pill("bad", icon("thumbDown"), thumbs(feedback.down, "down")) : nothing,
  ];
}

export const conversationTableStyles: CSSResult = css`
  .list { position: relative; overflow: hidden; }
  .conversations { table-layout: fixed; }
  .list > .conversations:first-child { margin-top: -1px; }
  .conversations thead th:nth-child(2) { width: 22%; }
  .conversations thead th:nth-child(3) { width: 21%; }
  .conversations thead th:nth-child(4) { width: 60px; }
  .conversations thead th:nth-child(5) { width: 190px; }
  .conversations tbody tr:hover { background: color-mix(in srgb, var(--_surface) 50%, transparent); }
  .conversations .title { color: var(--_text); font-size: 14px; font-weight: 500; line-height: 24px; text-align: left; }
  .excerpt { font-weight: 400; text-align: left; overflow-wrap: anywhere; }
  .who { display: flex; align-items: baseline; gap: 8px; line-height: 24px; }
  .who bdi { flex: none; max-width: 45%; }
  @media (max-width: 860px) {
    .conversations thead, .conversations .turns { display: none; }
    .conversations, .conversations tbody { display: block; }
    .conversations tr { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 2px 10px; padding: 10px 14px; border-top: 1px solid var(--_border); }
    .conversations.data tr > :is(th, td) { padding: 0; border: 0; }
    .conversations tr > :nth-child(odd) { grid-column: 1 / -1; }
    .conversations tr > :last-child { grid-area: 2 / 2; align-self: center; font-size: 12px; }
  }
`;
