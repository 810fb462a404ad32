import { within } from "../base/waiting.js";
import type { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";
import type { AgentFunction } from "../functions/agent-function.js";
import type { SelfReviewing } from "../functions/run-call.js";
import type { ActArguments, ActSettings } from "./act/action.js";
import { ACT_ON_PAGE, POINT_AT, READ_PAGE } from "./declarations.js";
import { reportLanding } from "./landing/landing.js";
import type { PointArguments } from "./pointer/point-at.js";
import type { ReadPageArguments } from "./read/read-page.js";
import { watchPasswordFields } from "./read/secrets.js";
import { watchReturn } from "./watch-page-load.js";

/**
 * How long the turn waits for the page that a click has asked for. After a form it waits as long as
 * the client allows, since a second submit would do harm.
 */
const NEXT_PAGE_MS = 5_000;

export interface PageControlOptions {
  /** The part of the page that the agent may read and act on. */
  root?: Element;
  /** With `false`, the agent asks only where the page says `data-agent="confirm"`. */
  approval?: boolean;
}

/** Lets the agent read the page, act on it and point at things. Returns a function that ends that. */
export function registerPageControl(
  client: AgentClient,
  options: PageControlOptions = {},
): () => void {
  // A selector that found nothing must not open the whole page.
  if (options.root !== undefined && !options.root?.nodeType)
    throw new TypeError("registerPageControl: root must be an element.");
  const settings = (): ActSettings => ({
    root: options.root ?? document.documentElement,
    approval: options.approval !== false,
  });
  let stopPointing: (() => void) | undefined;
  let acting: typeof import("./act/act-on-page.js") | undefined;

  const readPage: AgentFunction<ReadPageArguments> = {
    ...READ_PAGE,
    handler: async (params) =>
      (await import("./read/read-page.js")).readPage(params, settings().root),
  };
  const actOnPage: AgentFunction<ActArguments> & SelfReviewing<ActArguments> = {
    ...ACT_ON_PAGE,
    // This comes before the call is claimed, so the code is here by the time the handler starts.
    review: async (params) =>
      (await import("./act/act-on-page.js")).reviewActions(params, settings()),
    accountFor: (params) => acting?.accountFor(params),
    async handler(params, onProgress, { signal }) {
      stopPointing?.();
      const onStop = (): void => void client.stop().catch(() => {});
      // If the turn went on here while a slow server answers, the model might click again.
      const onLeaving = (hasSentForm: boolean): void => {
        const cameBack = watchReturn();
        client.expectFunctions(hasSentForm ? cameBack : within(NEXT_PAGE_MS, cameBack));
      };
      const site = { ...settings(), signal, onProgress, onStop, onLeaving };
      acting = await import("./act/act-on-page.js");
      return acting.actOnPage(params, site);
    },
  };
  const pointAt: AgentFunction<PointArguments> = {
    ...POINT_AT,
    async handler(params) {
      const code = await import("./pointer/point-at.js");
      stopPointing = code.stopPointing;
      return code.pointAt(params, settings().root);
    },
  };

  const registry = defineRegistry({ name: "", functions: [readPage, actOnPage, pointAt] });
  const removers = [
    client.addRegistry(registry),
    reportLanding(client, options.root),
    watchPasswordFields(),
    onTurnEnd(client, () => acting?.returnFocus()),
  ];
  return () => {
    stopPointing?.();
    acting?.returnFocus();
    for (const remove of removers) remove();
  };
}

function onTurnEnd(client: AgentClient, listener: () => void): () => void {
  let wasIdle = true;
  return client.subscribe(() => {
    const isIdle = client.getSnapshot().status === "idle";
    if (isIdle && !wasIdle) listener();
    wasIdle = isIdle;
  });
}
