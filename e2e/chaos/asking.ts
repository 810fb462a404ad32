// Questions and edited approvals in the chaos run: how they are planned, answered and audited.

/** The model proposes each edited call as a `draft`, and the page takes that out as it approves. */
export function askingKinds(work) {
  return {
    question: () => ({ name: "ask_user", arguments: { question: work().key } }),
    edited: () => ({ name: "gated", arguments: { ...work(), draft: true } }),
    editedOnServer: () => ({ name: "gatedOnServer", arguments: { ...work(), draft: true } }),
  };
}

/** Runs in the page, as a person who takes a moment over each answer. */
export function answerAll(client, report) {
  client.showQuestions();
  client.on("function:awaiting-approval", ({ invocationId, arguments: { draft, ...edit } }) =>
    setTimeout(() => client.approveFunction(invocationId, { arguments: edit }), 30),
  );
  client.on("function:awaiting-answer", ({ invocationId, question: key }) =>
    setTimeout(() => {
      const answer = `${key} ${Math.random()}`;
      if (client.answerQuestion(invocationId, answer)) report("answer", { key, answer });
    }, 60),
  );
}

/** A question is answered once, and that answer is the one that is stored. */
export function checkQuestion(planned, call, { reported, check, counts }) {
  counts.questions++;
  const key = planned.arguments.question;
  const answers = reported("answer", key);
  check(answers.length <= 1, "asked again after its answer", key);
  const isStored = call?.status === "success" && call.result.answer === answers[0]?.answer;
  check(isStored, "answer lost", key);
}

/** What ran is the edit, and the stored call says so even if it was interrupted. */
export function checkEdit(planned, call, { reported, check, counts }) {
  const { key, draft } = planned.arguments;
  if (!draft) return;
  counts.edits++;
  const ranDraft = reported("start", key).some((start) => start.draft);
  check(!ranDraft, "ran without its edit", key);
  check(call?.proposed?.draft && !call.arguments.draft, "edit not recorded", key);
}
