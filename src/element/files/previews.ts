import type { ReactiveController, ReactiveControllerHost } from "lit";
import { type FilePart, IMAGE_TYPES } from "../../protocol/files.js";

/** Fetches the images among some files, and frees each when it is no longer shown. */
export class Previews implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #fetchFile: (id: string) => Promise<File>;
  /** By file id. One that has no `url` is on its way, unless it has failed. */
  readonly #previews = new Map<string, { url?: string; hasFailed?: boolean }>();

  constructor(host: ReactiveControllerHost, fetchFile: (id: string) => Promise<File>) {
    this.#host = host;
    this.#fetchFile = fetchFile;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    this.show([]);
  }

  show(files: readonly FilePart[]): void {
    const images = files.filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType));
    for (const [id, { url }] of this.#previews) {
      if (images.some((image) => image.id === id)) continue;
      if (url) URL.revokeObjectURL(url);
      this.#previews.delete(id);
    }
    for (const { id } of images) if (!this.#previews.has(id)) void this.#load(id);
  }

  url(id: string): string | undefined {
    const preview = this.#previews.get(id);
    return preview?.hasFailed ? undefined : preview?.url;
  }

  /** For an image that is damaged, or that the page's CSP forbids. It then shows as any other file. */
  fail(id: string): void {
    const preview = this.#previews.get(id);
    if (preview) preview.hasFailed = true;
    this.#host.requestUpdate();
  }

  async #load(id: string): Promise<void> {
    const preview: { url?: string } = {};
    this.#previews.set(id, preview);
    const file = await this.#fetchFile(id).catch(() => undefined);
    if (!file || this.#previews.get(id) !== preview) return;
    // The address has the page's origin, so it must never be one that can be opened as a page.
    if (IMAGE_TYPES.includes(file.type)) preview.url = URL.createObjectURL(file);
    this.#host.requestUpdate();
  }
}
