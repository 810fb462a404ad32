/** The planned calls whose function has an undo. */
const UNDOABLE = ["work", "gated", "onServer", "script"];

/** Holds what each card says of its undo against the runs that were reported. */
export function auditUndos(audit) {
  for (const call of audit.calls)
    if (call.stored && UNDOABLE.includes(call.planned.name)) checkUndo(audit, call);
}

function checkUndo(audit, call) {
  const { planned, stored } = call;
  const wasPressed = audit.plan.isUndone;
  const keys = (planned.inner ?? [planned]).map(({ key }) => key);
  const runs = (kind) =>
    audit
      .reported(kind)
      .map(({ key }) => key)
      .filter((key) => keys.includes(key));
  const [starts, ends] = [runs("undo-start"), runs("undo-end")];
  const lastFirst = keys.filter((key) => starts.includes(key)).reverse();
  const { undone = 0, unknown = 0, failed = 0, missing = 0, remaining = 0 } = stored.undo ?? {};
  // A page that leaves in the middle of a script may not have stored its last call.
  const mayLackInput = stored.status === "unknown";
  audit.count("undos: done", undone);
  audit.count("undos: possibly-done", unknown);
  audit.count("undos: not kept", missing);

  const checks = {
    "no undo offered": stored.status !== "success" || stored.undo?.total === keys.length,
    "undone twice": new Set(starts).size === starts.length,
    "undone unasked": wasPressed || starts.length === 0,
    "undone out of order": String([...new Set(starts)]) === String(lastFirst),
    "said to be undone, but wasn't": undone <= ends.length,
    "undone without a word": starts.length <= undone + unknown,
    "undo failed": failed === 0,
    "undo stuck": stored.undo?.status !== "running",
    "undo lost": !wasPressed || mayLackInput || missing + remaining === 0,
  };
  for (const [kind, holds] of Object.entries(checks)) audit.check(holds, kind, call);
}
