import { unlessAborted } from "../../base/waiting.js";
import type { AgentError } from "../../protocol/errors.js";
import type { TurnEvent, TurnRequest } from "../../protocol/wire.js";
import { uploadFiles } from "../files/call-files.js";
import { readEvents } from "../http/read-events.js";
import { describePage } from "../page/describe-page.js";
import type { ActingTurn } from "./acting-turn.js";
import { dropWholeResults } from "./call-transitions.js";
import { completeExchange, showNotice } from "./next-action.js";
import { offerCatalog } from "./offer-catalog.js";
import { isOver, latestCalls } from "./turn-record.js";
import { turnRequest } from "./turn-request.js";

/** How long the model may write nothing before the user is told that it is slow. */
const SLOW_MS = 12_000;

/** Sends all that the server lacks, and reads on until the turn waits for this page or ends. */
export async function sendTurn(turn: ActingTurn): Promise<void> {
  let slow: ReturnType<typeof setTimeout> | undefined;
  function expectText(): void {
    clearTimeout(slow);
    slow = setTimeout(() => {
      // A server tool that takes long shows as a running call.
      const isModelsTurn = latestCalls(turn.record).every(({ state }) => state === "finished");
      if (isModelsTurn && !turn.record.notice) turn.change((latest) => showNotice(latest, "slow"));
    }, SLOW_MS);
  }
  function onEvent(event: TurnEvent): void {
    const { draft, preview, server } = turn.record;
    const openBefore = latestCalls(turn.record).some(({ state }) => state !== "finished");
    if (turn.record.notice === "busy") turn.change((latest) => showNotice(latest, undefined));
    turn.receive(event);
    const hasNewStep = turn.record.server?.steps.length !== server?.steps.length;
    const hasNewPreview = turn.record.preview && turn.record.preview !== preview;
    const hasNewText = turn.record.draft.length > draft.length;
    if (openBefore || hasNewStep || hasNewPreview || hasNewText) expectText();
  }

  await uploadFiles(turn, turn.workSignal);
  expectText();
  try {
    await turn.persist(() => exchange(turn, onEvent), turn.workSignal);
    turn.change(completeExchange);
  } finally {
    clearTimeout(slow);
  }
}

/** One request and its stream. It asks again if the server wants smaller results or the whole catalog. */
async function exchange(turn: ActingTurn, onEvent: (event: TurnEvent) => void): Promise<void> {
  const { lifecycle, options } = turn.services;
  await lifecycle.staying(turn.workSignal);
  const { catalog, locale, ...page } = await unlessAborted(
    describePage(turn.services),
    turn.workSignal,
  );
  const offer = await offerCatalog(turn.services, catalog, page.catalogKey);
  const body: TurnRequest = {
    ...turnRequest(turn.record),
    answers: turn.record.answers,
    previews: true,
    page: {
      ...page,
      journal: turn.journal.id,
      catalog: offer.catalog,
      catalogChange: offer.change,
      locale: turn.record.unsent || turn.record.retry !== undefined ? locale : undefined,
      reviewsCalls: options.approvalPolicy ? true : undefined,
    },
  };

  // The stream that brings the turn's ending is left to close by itself, which keeps its connection.
  const stream = new AbortController();
  let isInEvent = false;
  const callOff = (): void => {
    if (!isInEvent || !isOver(turn.record)) stream.abort();
  };
  turn.workSignal.throwIfAborted();
  turn.workSignal.addEventListener("abort", callOff);

  let isFirstEvent = true;
  const reading = readEvents(turn.transport, {
    path: "/turn",
    body,
    signal: stream.signal,
    onEvent(event) {
      if (isFirstEvent) offer.onAccepted();
      isFirstEvent = false;
      isInEvent = true;
      onEvent(event);
      isInEvent = false;
    },
    isWhole: () => turn.record.server?.status !== "RUNNING",
  });
  try {
    await unlessAborted(reading, turn.workSignal);
  } catch (error) {
    const { code, statusCode } = error as AgentError;
    const mayShrink = statusCode === 413 && dropWholeResults(turn.record) !== turn.record;
    if (mayShrink) turn.change(dropWholeResults);
    else if (!offer.catalog && code === "catalog_missing") offer.onMissing();
    else throw error;
    await exchange(turn, onEvent);
  } finally {
    turn.workSignal.removeEventListener("abort", callOff);
  }
}
