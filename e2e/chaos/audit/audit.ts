// Holds what was planned, and what all parties reported, against what the server stored.
import { auditCalls } from "./calls.js";
import { auditFiles, auditUploads } from "./files.js";
import { auditLedger } from "./ledger.js";
import { auditMessages } from "./messages.js";
import { Result, sumResults } from "./result.js";
import { messagesOf, TurnAudit } from "./turn-audit.js";
import { auditUndos } from "./undo.js";

/** `turns` are whole conversations, as `Lane` records them. */
export function auditTurns(turns, reports) {
  const byTurn = groupByTurn(reports);
  const audits = turns.map((turn) => {
    const names = [turn.plan.name, messagesOf(turn)[1]?.id];
    const own = names.flatMap((name) => byTurn.get(name) ?? []);
    return new TurnAudit(turn, own);
  });
  for (const [index, audit] of audits.entries()) {
    audit.count("turns");
    const { brokeOff } = audit.turn;
    audit.check(!brokeOff, "broke off", { ...brokeOff, stored: audit.answer });
    if (brokeOff) continue;
    auditMessages(audit, audits.slice(0, index));
    auditCalls(audit);
    auditFiles(audit);
    auditUndos(audit);
  }
  return sumResults(audits);
}

/** Adds the checks that only a whole run can pass. */
export function auditRun(turns, reports, { ledger, uploadedIds }) {
  return sumResults([
    auditTurns(turns, reports),
    auditUploads(turns, uploadedIds),
    auditLedger(turns, ledger),
    countBlows(reports),
  ]);
}

/** A report names its turn by a call's key or by its scene. The proxy knows only the turn's id. */
function groupByTurn(reports) {
  const groups = new Map();
  for (const report of reports) {
    const turn = report.key?.split(".")[0] ?? report.messageId ?? report.turnId ?? report.scene;
    if (!turn) continue;
    if (!groups.has(turn)) groups.set(turn, []);
    groups.get(turn).push(report);
  }
  return groups;
}

function countBlows(reports) {
  const result = new Result();
  for (const { kind, blow, aimedAt, fault } of reports) {
    if (kind === "blow" && !aimedAt) result.count(`blows: ${blow}`);
    if (kind === "request" && fault) result.count(`requests: ${fault}`);
    if (kind === "restored") result.count("pages restored from the cache");
  }
  return result;
}
