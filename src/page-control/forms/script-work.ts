import { waitUntil } from "../../client/tab/readiness.js";
import { watchDialogs } from "../watch-dialogs.js";
import { type PageRequest, type RequestEnd, watchRequests } from "../watch-requests.js";
import { submitButtonOf } from "./form-parts.js";
import { describeFailure, type EndedRequest, hasFailed } from "./script-requests.js";

/** How long the page must be still before its answer counts as drawn. */
const STILL_MS = 300;

/** A script that gives no sign of being at work gets this long to give one. */
const FIRST_SIGN_MS = 2_000;

/** A button may stay disabled for good, a GET may be a long poll, and a page may never be still. */
const HINTED_MS = 5_000;

/** For a page that is sending something, or says outright that it is at work. */
const BUSY_MS = 30_000;

/** Turbo sets the first on the form and then on the document, and htmx sets the second. */
const BUSY = "[aria-busy=true], .htmx-request";

/** Follows what the page's own script does with a submit. Make it before the form is filled in. */
export class ScriptWork {
  /** For the model: the dialogs and failed requests, which the page may not show. */
  readonly notes = new Set<string>();
  /** Whether the user said no to a question of the page's. */
  wasCancelled = false;
  /** The requests that have begun and ended since the form was submitted. */
  endedRequests: EndedRequest[] = [];
  readonly #form: HTMLFormElement;
  readonly #signal: AbortSignal;
  readonly #busyBefore = new Set(document.querySelectorAll(BUSY));
  readonly #requests = new Set<PageRequest>();
  /** When the page last changed, was busy, or began or ended a request. */
  #lastSignAt: number | undefined;

  constructor(form: HTMLFormElement, signal: AbortSignal) {
    this.#form = form;
    this.#signal = signal;
    watchRequests(window, signal, (request) => this.#onRequest(request));
    watchDialogs(window, signal, ({ note, wasCancelled }) => {
      this.notes.add(note);
      this.wasCancelled ||= wasCancelled;
    });
    const observer = new MutationObserver(() => this.#noteSign());
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  get hasReacted(): boolean {
    return this.#lastSignAt !== undefined;
  }

  get hasSentRequest(): boolean {
    return [...this.#requests, ...this.endedRequests].some(({ method }) => method !== "GET");
  }

  /** What the page did while the form was being filled in is no answer to what comes next. */
  forgetSigns(): void {
    this.#lastSignAt = undefined;
    this.endedRequests = [];
  }

  /** Resolves once the script seems to have dealt with the submit, or with false if it is still at work. */
  async settle(): Promise<boolean> {
    const signal = this.#signal;
    const start = performance.now();
    const isBusy = (): boolean => this.#lookForWork();
    // One piece of work may lead to another, as Turbo's submit does to a visit.
    do {
      await waitUntil(() => !isBusy(), start + BUSY_MS - performance.now(), signal);
      await waitUntil(() => isBusy() || this.#isAtRest(start), HINTED_MS, signal);
    } while (isBusy() && !signal.aborted && performance.now() - start < BUSY_MS);
    return !isBusy();
  }

  #noteSign(): void {
    this.#lastSignAt = performance.now();
  }

  /** Whether the page is busy now. Stillness is counted only from the end of that. */
  #lookForWork(): boolean {
    const isBusy =
      [...this.#requests].some(({ method }) => method !== "GET") ||
      [...document.querySelectorAll(BUSY)].some((element) => !this.#busyBefore.has(element));
    if (isBusy) this.#noteSign();
    return isBusy;
  }

  #isAtRest(start: number): boolean {
    const button = submitButtonOf(this.#form);
    if (this.#requests.size > 0 || (button?.isConnected && button.disabled)) return false;
    const now = performance.now();
    if (this.#lastSignAt === undefined) return now - start > FIRST_SIGN_MS;
    return now - this.#lastSignAt > STILL_MS;
  }

  #onRequest(request: PageRequest): (end: RequestEnd) => void {
    // Taken now, so that a request from before `forgetSigns` is forgotten even if it ends later.
    const { endedRequests } = this;
    this.#requests.add(request);
    this.#noteSign();
    return (end) => {
      const ended = { ...request, ...end };
      this.#requests.delete(request);
      endedRequests.push(ended);
      this.#noteSign();
      if (hasFailed(ended)) this.notes.add(describeFailure(ended));
    };
  }
}
