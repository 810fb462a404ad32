// What a view shows in place of data.
import { html, type TemplateResult } from "lit";
import { toError } from "../../base/to-error.js";
import type { ConsoleSession } from "../../protocol/console.js";
import type { Address } from "../address.js";
import { RequestError } from "../api.js";
import { formatDay } from "../format.js";
import { presetOf } from "../scope.js";
import { type IconName, icon } from "./icons.js";

export interface Notice {
  icon: IconName;
  title: string;
  text: string;
  action?: TemplateResult;
}

export function notice({ icon: name, title, text, action }: Notice): TemplateResult {
  return html`<div class="card notice">
    <span class="mark">${icon(name)}</span>
    <h2>${title}</h2>
    <p>${text}</p>
    ${action}
  </div>`;
}

export function skeleton(): TemplateResult {
  return html`<div class="card skeleton" role="img" aria-label="Loading"><i></i><i></i><i></i><i></i><i></i><i></i></div>`;
}

export function failure(error: unknown, retry: () => void): TemplateResult {
  return html`<div role="alert" data-tone="warning">${notice(explain(error, retry))}</div>`;
}

function explain(error: unknown, retry: () => void): Notice {
  const text = toError(error).message;
  const action = html`<button class="button" @click=${retry}>Try again</button>`;
  switch (error instanceof RequestError ? error.kind : "failed") {
    case "signed-out":
      return {
        icon: "lock",
        title: "You are signed out",
        text: "Sign in to your app with an account that may see the console, and then try again. If you started it with “pagehand console”, open the address that it printed.",
        action,
      };
    case "not-found":
      return { icon: "search", title: "Not found", text: `${text} It may have been deleted.` };
    case "refused":
      return { icon: "alert", title: "This can't be shown", text };
    case "failed":
      return { icon: "alert", title: "That didn't load", text, action };
  }
}

/** For a view with nothing in it: either nobody has written yet, or not on these days. */
export function nothingYet(
  view: Pick<Notice, "icon" | "title">,
  address: Address,
  { firstDay, isCatchingUp }: ConsoleSession,
): TemplateResult {
  if (isCatchingUp)
    return notice({
      icon: "clock",
      title: "Still counting",
      text: "Nothing has been found so far.",
    });
  if (!firstDay) {
    return notice({
      icon: view.icon,
      title: "No conversations yet",
      text: "Send a message to the assistant in your app, and then refresh. You will see what was asked, what failed and what it cost.",
    });
  }
  const everything = address.with({ range: "all", from: "", to: "", tenant: "" });
  const showsEverything = presetOf(address) === "all" && !address.query.tenant;
  return notice({
    ...view,
    text: `The first turn was on ${formatDay(firstDay)}.`,
    action: showsEverything
      ? undefined
      : html`<a class="button" href=${everything}>Show all days</a>`,
  });
}
