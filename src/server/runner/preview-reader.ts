import type { PreviewEvent } from "../../protocol/wire.js";
import type { StepPreview } from "../loop/step-preview.js";

/** What a watcher wants of the step in progress, besides its text. */
export interface Previews {
  calls: boolean;
  reasoning: boolean;
}

/** Remembers what one watcher has been sent of one attempt's preview. */
export class PreviewReader {
  readonly #attempt: number;
  readonly #wanted: Previews | undefined;
  /** By call id. */
  readonly #versions = new Map<string, number>();
  #offset = 0;

  constructor(attempt: number, wanted: Previews | undefined) {
    this.#attempt = attempt;
    this.#wanted = wanted;
  }

  newReasoning(preview: StepPreview | undefined): PreviewEvent[] {
    const offset = this.#offset;
    if (!this.#wanted?.reasoning || !preview || preview.reasoning.length <= offset) return [];
    this.#offset = preview.reasoning.length;
    const text = preview.reasoning.slice(offset);
    return [{ type: "reasoning", attempt: this.#attempt, offset, text }];
  }

  changedCalls(preview: StepPreview | undefined): PreviewEvent[] {
    if (!this.#wanted?.calls || !preview) return [];
    const changed = preview
      .readCalls()
      .filter(({ id, version }) => this.#versions.get(id) !== version);
    for (const { id, version } of changed) this.#versions.set(id, version);
    return changed.map((call) => ({ type: "call", attempt: this.#attempt, call }));
  }
}
