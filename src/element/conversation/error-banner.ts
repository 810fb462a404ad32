import { html, nothing, type TemplateResult } from "lit";
import type { ErrorType } from "../../protocol/errors.js";
import { icon } from "../all-icons.js";
import { FILE_ERRORS } from "../files/file-errors.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import type { Strings, Translate } from "../strings.js";

/** An `AgentError`, or any other error. */
type Failure = Error & { type?: ErrorType; code?: string };

const BY_CODE = new Map<string | undefined, keyof Strings>([
  ...FILE_ERRORS,
  ["daily_budget", "errorBudget"],
  ["message_too_long", "errorTooLong"],
  ["comment_too_long", "errorTooLong"],
  ["title_too_long", "errorTooLong"],
  ["message_replaced", "errorMovedOn"],
  ["tenant_changed", "errorMovedOn"],
  ["nothing_to_regenerate", "errorMovedOn"],
  ["nothing_to_retry", "errorMovedOn"],
  ["regenerate_needs_calls", "errorNeedsAction"],
  ["body_too_large", "errorTooLong"],
  ["context_overflow", "errorTooLong"],
  ["agent_run_cut_off", "errorCutOff"],
  ["model_would_act", "errorNeedsAction"],
  ["step_limit", "errorTooManySteps"],
  ["turn_running", "errorBusy"],
  ["model_rate_limited", "errorBusy"],
  ["model_timeout", "errorTimeout"],
  ["model_rejected", "errorRefused"],
  ["model_filtered", "errorRefused"],
  ["conversation_not_found", "errorDeleted"],
  ["body_too_slow", "errorNetwork"],
  ["body_cut", "errorNetwork"],
  ["authentication_failed", "errorOther"],
  ["model_not_configured", "errorSetup"],
  ["model_unauthorized", "errorSetup"],
  ["model_output_limit", "errorSetup"],
  ["route_not_found", "errorSetup"],
  ["visitor_secret_required", "errorSetup"],
]);

const BY_TYPE = new Map<ErrorType | undefined, keyof Strings>([
  ["network_error", "errorNetwork"],
  ["authentication_error", "errorSignIn"],
  ["rate_limit_error", "errorTooFast"],
  ["invalid_request_error", "errorSetup"],
  ["permission_error", "errorSetup"],
]);

function explain({ type, code }: Failure): keyof Strings {
  return BY_CODE.get(code) ?? BY_TYPE.get(type) ?? "errorOther";
}

export interface ErrorBanner {
  heading: string;
  error: Failure;
  /** A sentence to follow the explanation. */
  remark?: string;
  onRetry?(): void;
}

/** Explains an error in the user's language. Its own message, which is for developers, is folded away. */
export function errorBanner(banner: ErrorBanner, t: Translate): TemplateResult {
  const { heading, error, remark, onRetry } = banner;
  const retry = html`<button class="plain" part="retry" ${disabledAtFirst()} @click=${onRetry}>${t("retry")}</button>`;
  return html`<div part="error" role="alert" data-code=${error.code ?? nothing}>
    ${icon("alert")}
    <div>
      <b>${heading}</b>
      <p>${t(explain(error))} ${remark}</p>
      <details><summary>${t("technical")}</summary><p dir="auto">${error.message}</p></details>
    </div>
    ${onRetry ? retry : nothing}
  </div>`;
}
