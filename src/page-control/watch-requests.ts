import { replaceMethod } from "./input/replace-method.js";

export interface PageRequest {
  /** In capitals. */
  method: string;
  /** As the page gave it, so it may be relative. */
  url: string;
}

export interface RequestEnd {
  /** 0 if no answer came. */
  status: number;
  wasRedirected: boolean;
}

/** Called as a request begins. What it returns is called as that request ends. */
type RequestListener = (request: PageRequest) => (end: RequestEnd) => void;

/** Tells of the page's `fetch` and `XMLHttpRequest` calls until the signal aborts, but not of ours. */
export function watchRequests(
  view: Window & typeof globalThis,
  signal: AbortSignal,
  onBegin: RequestListener,
): void {
  replaceMethod(view, "fetch", signal, (fetch) => async (input, init) => {
    const url = String((input as Request).url ?? input);
    if (url.includes("/chat/v1/")) return fetch.call(view, input, init);
    const method = init?.method ?? (input as Request).method ?? "GET";
    const onEnd = onBegin({ method: method.toUpperCase(), url });
    let response: Response | undefined;
    try {
      response = await fetch.call(view, input, init);
      return response;
    } finally {
      onEnd({ status: response?.status ?? 0, wasRedirected: response?.redirected ?? false });
    }
  });

  const { prototype } = view.XMLHttpRequest;
  const opened = new WeakMap<XMLHttpRequest, PageRequest>();
  replaceMethod(
    prototype,
    "open",
    signal,
    (open) =>
      function (this: XMLHttpRequest, method: string, url: string | URL, ...rest: unknown[]) {
        Reflect.apply(open, this, [method, url, ...rest]);
        opened.set(this, { method: method.toUpperCase(), url: String(url) });
      },
  );
  replaceMethod(
    prototype,
    "send",
    signal,
    (send) =>
      function (this: XMLHttpRequest, body) {
        send.call(this, body);
        const request = opened.get(this);
        if (!request) return;
        const onEnd = onBegin(request);
        const address = new URL(request.url, view.document.baseURI).href;
        const end = (): void =>
          onEnd({ status: this.status, wasRedirected: this.responseURL !== address });
        if (this.readyState === this.DONE) end();
        else this.addEventListener("loadend", end, { once: true });
      },
  );
}
