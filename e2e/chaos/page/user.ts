// What the person in front of the page does.
import { report } from "../../reliability/support/report.js";
import { fileNamed } from "./files.js";
import { keyOf } from "./key-of.js";
import { isStaying, moves } from "./moves.js";

export function addUser(client) {
  window.moves = moves;
  client.showQuestions();
  client.on("function:awaiting-approval", (call) => setTimeout(decide, 30, call));
  client.on("function:awaiting-answer", (question) => setTimeout(answer, 60, question));

  function decide(call) {
    const key = keyOf(call);
    const { draft, unwanted, ...edit } = call.arguments;
    if (unwanted) {
      if (client.rejectFunction(call.invocationId)) report("declined", { key });
    } else if (client.approveFunction(call.invocationId, draft ? { arguments: edit } : {})) {
      report("approved", { key });
    }
  }

  function answer({ invocationId, question: key }) {
    const text = `${key} ${Math.random()}`;
    if (client.answerQuestion(invocationId, text)) report("answer", { key, text });
  }

  /** The page is there to stay, and has its history. */
  const isReady = () => isStaying() && client.getSnapshot().status === "idle";

  // A page may go while the harness tells it to do one of these. The harness then tells the next
  // page, and the tab's own note says whether it was done. `message:error` reports any failure.

  window.sendOnce = (plan) => {
    if (sessionStorage.turn !== plan.name) {
      if (!isReady()) return undefined;
      sessionStorage.turn = plan.name;
      send(plan).catch(() => {});
    }
    return client.getSnapshot().conversationId;
  };

  window.regenerateOnce = () => {
    if (sessionStorage.regenerated !== sessionStorage.turn) {
      if (!isReady()) return false;
      sessionStorage.regenerated = sessionStorage.turn;
      report("regenerate");
      client.regenerate().catch(() => {});
    }
    return true;
  };

  function send(plan) {
    report("send");
    const text = JSON.stringify(plan);
    if (plan.isEdit) return client.editMessage(client.getSnapshot().messages.at(-2).id, text);
    const attachments = plan.attachment ? [fileNamed(plan.attachment)] : [];
    return client.sendMessage(text, { attachments });
  }
}
