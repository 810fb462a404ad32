import { Task } from "@lit/task";
import {
  type CSSResultGroup,
  css,
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { saveToDisk } from "../../element/files/save-to-disk.js";
import { copyText } from "../../element/page/copy-text.js";
import type { SavedCase } from "../../protocol/console.js";
import { fetchJson } from "../api.js";
import { icon } from "../parts/icons.js";
import { failure, skeleton } from "../parts/states.js";
import { sharedStyles } from "../shared-styles.js";

const caseStyles = css`
  dialog { width: min(100vw - 28px, 720px); }
  .title { display: flex; align-items: center; justify-content: space-between; }
  ul { padding-left: 20px; font-size: 13px; }
  pre { max-height: 44vh; padding: 12px 14px; overflow: auto; white-space: pre-wrap; border-radius: var(--_radius); background: var(--_surface); }
`;

/** Shows a turn as a case for `pagehand eval`, to copy or download. */
export class CaseDialog extends LitElement {
  static override styles: CSSResultGroup = [sharedStyles, caseStyles];
  static override properties: PropertyDeclarations = { isCopied: { state: true } };

  declare isCopied: boolean | undefined;
  readonly #case = new Task<[string], SavedCase>(this, {
    autoRun: false,
    task: ([url], { signal }) => fetchJson(url, { signal }),
  });
  #url = "";

  async open(url: string): Promise<void> {
    this.#url = url;
    this.isCopied = false;
    void this.#case.run([url]);
    await this.updateComplete;
    this.#dialog.showModal();
  }

  get #dialog(): HTMLDialogElement {
    return this.renderRoot.querySelector("dialog") as HTMLDialogElement;
  }

  protected override render(): TemplateResult {
    return html`<dialog aria-labelledby="title">
      <div class="stack">
        <div class="title">
          <h2 id="title">Save as test case</h2>
          <button class="button quiet" aria-label="Close" @click=${() => this.#dialog.close()}>${icon("close")}</button>
        </div>
        ${this.#case.render({
          pending: skeleton,
          error: (error) => failure(error, () => this.#case.run([this.#url])),
          complete: (saved) => this.#content(saved),
        })}
      </div>
    </dialog>`;
  }

  #content({ fileName, yaml, notes }: SavedCase): TemplateResult {
    const copy = async ({ currentTarget }: Event): Promise<void> => {
      this.isCopied = await copyText(yaml, currentTarget as HTMLButtonElement);
    };
    return html`<p>Put this file with your other cases, and <code>pagehand eval</code> will play the turn again.</p>
      ${notes.length > 0 ? html`<ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
      <pre class="mono" tabindex="0" role="group" aria-label=${fileName}>${yaml}</pre>
      <div class="row">
        <button class="button" aria-live="polite" @click=${copy}>${this.isCopied ? "Copied" : "Copy"}</button>
        <button class="button primary" @click=${() => saveToDisk(new File([yaml], fileName))}>${icon("download")}Download</button>
      </div>`;
  }
}
