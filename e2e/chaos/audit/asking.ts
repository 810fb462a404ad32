const NEED_APPROVAL = ["gated", "gatedOnServer", "book", "orders.place", "actOnPage"];

/** A question is answered once, and that answer is the one that is stored. */
export function checkQuestion(audit, call) {
  const { planned, stored } = call;
  const answers = audit.reported("answer", planned.key);
  audit.check(answers.length <= 1, "asked again after its answer", call);
  const isStored = stored.status === "success" && stored.result.answer === answers[0]?.text;
  audit.check(isStored, "answer lost", call);
}

/** Nothing starts unless it was approved, and then as it was approved. */
export function checkApproval(audit, call) {
  const { planned, stored } = call;
  if (!NEED_APPROVAL.includes(planned.name)) return;
  const starts = audit.reported("start", planned.key);
  const wasApproved = audit.reported("approved", planned.key).length > 0;
  audit.check(starts.length === 0 || wasApproved, "ran unasked", call);

  const { unwanted, draft } = planned.arguments ?? {};
  if (unwanted) {
    const wasDeclined = audit.reported("declined", planned.key).length > 0;
    audit.check(wasDeclined && stored.code === "declined", "decline not recorded", call);
  }
  if (draft) {
    audit.count("approvals edited");
    audit.check(!starts.some((start) => start.draft), "ran without its edit", call);
    // Also if the call was interrupted.
    audit.check(stored.proposed?.draft && !stored.arguments.draft, "edit not recorded", call);
  }
}
