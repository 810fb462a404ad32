// Decides which images and PDFs a request leaves out. Pure: the decision is stored in the window.
import { type FilePart, PDF_TYPE } from "../../protocol/files.js";
import type { Warning } from "../../protocol/wire.js";
import type { Sight } from "../models/model.js";
import {
  FILE_NOT_SHOWN,
  type HistoryWindow,
  isRefusedStep,
  type Turn,
  type Withheld,
} from "../turn/turn.js";
import { type FileView, isClearedView, tokensOf, viewsOf } from "./file-views.js";
import { isShown } from "./history.js";

/**
 * What one request may hold, by the strictest vendor. Gemini takes 20 MB, and base64 adds a third.
 * Claude takes 100 pages, and only small images once there are more than 20.
 */
const REQUEST_BYTES = 14_000_000;
const REQUEST_PAGES = 100;
const REQUEST_FILES = 20;

/** How much of the room for messages files may take. */
const TOKEN_SHARE = 0.8;

const FOR_USERS: Partial<Record<Withheld, string>> = {
  unsupported: "it doesn't take this kind of file",
  "too-large": "the file is too large for it",
  refused: "its provider refused the file",
  failed: "its provider failed to answer with the file",
};

/** The window with the files withheld that the model can't take, or the turn's own if there are none. */
export function planFiles(
  earlier: Turn[],
  stored: Turn,
  sight: Sight | undefined,
  messageTokens: number,
): HistoryWindow {
  const turn = { ...stored, window: restoreSupported(earlier, stored, sight) };
  const share = (views: FileView[]): number => shareOfRequest(views, messageTokens * TOKEN_SHARE);
  const withheld = new Map<FileView, Withheld>();
  const views: FileView[] = [];
  for (const view of shownViews(earlier, turn)) {
    if (!sight?.types.includes(view.file.mediaType)) withheld.set(view, "unsupported");
    else if (share([view]) > 1 || isTooLargeImage(view, sight)) withheld.set(view, "too-large");
    else views.push(view);
  }

  if (share(views) > 1) {
    const kept: FileView[] = [];
    for (const view of views.filter((each) => isNewest(each, turn))) {
      if (share([...kept, view]) <= 1) kept.push(view);
      else withheld.set(view, "no-room");
    }
    // Leaving an old file out breaks the prompt cache, so that goes down to half and lasts a while.
    for (const view of views.filter((each) => !isNewest(each, turn)).reverse()) {
      if (share([...kept, view]) <= 1 / 2) kept.push(view);
      else withheld.set(view, "cleared");
    }
  }
  return withhold(turn, withheld);
}

/** Brings back what another model couldn't take, such as a fallback or the one that the app had before. */
function restoreSupported(earlier: Turn[], turn: Turn, sight: Sight | undefined): HistoryWindow {
  const { withheld = {}, epoch } = turn.window;
  const restored = [...earlier, turn]
    .flatMap(viewsOf)
    .filter(
      ({ key, file }) => withheld[key] === "unsupported" && sight?.types.includes(file.mediaType),
    )
    .map(({ key }) => key);
  if (restored.length === 0) return turn.window;
  const rest = Object.entries(withheld).filter(([key]) => !restored.includes(key));
  return { ...turn.window, epoch: epoch + 1, withheld: Object.fromEntries(rest) };
}

/**
 * Windows to try after a request failed, each with more files left out. Files that the model has
 * taken before go last, and only after a refusal: an outage is no sign against them.
 */
export function windowsWithoutFiles(
  earlier: Turn[],
  turn: Turn,
  reason: "refused" | "failed",
): HistoryWindow[] {
  const views = shownViews(earlier, turn);
  const answered = [...earlier, turn].findLast(({ steps }) => steps.some(({ prefix }) => prefix));
  const isUntried = ({ position, step }: FileView): boolean =>
    !answered ||
    position > answered.position ||
    (position === answered.position && step >= answered.steps.length - 1);
  const untried = views.filter(isUntried);
  // Many servers take images and no PDFs.
  const untriedPdfs = untried.filter(({ file }) => file.mediaType === PDF_TYPE);
  const rounds = reason === "refused" ? [untriedPdfs, untried, views] : [untried];
  return rounds
    .filter((round, index) => round.length > (rounds[index - 1]?.length ?? 0))
    .map((round) => withhold(turn, new Map(round.map((view) => [view, reason]))));
}

/** The turn's files that the model couldn't be shown, each with the cause in words for the user. */
export function unseenFiles(turn: Turn): { file: FilePart; cause: string }[] {
  const { withheld } = turn.window;
  if (!withheld) return [];
  return viewsOf(turn).flatMap(({ key, file }) => {
    const reason = withheld[key];
    const cause = reason && FOR_USERS[reason];
    return cause ? [{ file, cause }] : [];
  });
}

export function fileWarnings(turn: Turn): Warning[] {
  const messages = unseenFiles(turn).map(
    ({ file, cause }) => `The assistant can't see "${file.name}": ${cause}.`,
  );
  return Array.from(new Set(messages), (message) => ({ code: FILE_NOT_SHOWN, message }));
}

function shownViews(earlier: Turn[], current: Turn): FileView[] {
  const { first, withheld = {} } = current.window;
  return [...earlier, current]
    .filter((turn) => turn.position >= first && isShown(turn))
    .flatMap((turn) =>
      viewsOf(turn).filter((view) => {
        const step = turn.steps[view.step];
        if (step && isRefusedStep(turn, step)) return false;
        return !withheld[view.key] && !isClearedView(view, current);
      }),
    );
}

/** Whether it comes after the model's last step, so that nothing signed or cached depends on it. */
function isNewest({ position, step }: FileView, turn: Turn): boolean {
  return position === turn.position && step === turn.steps.length - 1;
}

function isTooLargeImage({ file }: FileView, { imageBytes, imageSide }: Sight): boolean {
  if (file.mediaType === PDF_TYPE) return false;
  return (
    file.size > (imageBytes ?? Infinity) || (file.facts?.longestSide ?? 0) > (imageSide ?? Infinity)
  );
}

/** 1 is all that a request can hold, by whichever limit is nearest. */
function shareOfRequest(views: FileView[], tokens: number): number {
  const sum = (measure: (view: FileView) => number): number =>
    views.reduce((total, view) => total + measure(view), 0);
  return Math.max(
    views.length / REQUEST_FILES,
    sum(({ file }) => file.size) / REQUEST_BYTES,
    sum(({ file }) => file.facts?.pages ?? 0) / REQUEST_PAGES,
    sum(tokensOf) / tokens,
  );
}

function withhold(turn: Turn, reasons: Map<FileView, Withheld>): HistoryWindow {
  const { window } = turn;
  if (reasons.size === 0) return window;
  // A key starts with its turn's position. Those of turns that have left the window are dropped.
  const known = Object.entries(window.withheld ?? {}).filter(
    ([key]) => Number.parseInt(key, 10) >= window.first,
  );
  const added = Array.from(reasons, ([{ key }, reason]) => [key, reason]);
  const changesThePast = [...reasons.keys()].some((view) => !isNewest(view, turn));
  const epoch = changesThePast ? window.epoch + 1 : window.epoch;
  return { ...window, epoch, withheld: Object.fromEntries([...known, ...added]) };
}
