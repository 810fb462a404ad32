// Runs in the page. Beacons outlive it, so the counts are kept outside and need none of its storage.

const newId = () => Math.random().toString(36).slice(2);

/** `id` tells an event that happened twice from a beacon that was delivered twice. */
export function report(kind, data = {}) {
  const at = performance.timeOrigin + performance.now();
  const where = { scene: window.scene, tab: window.tabName, page: location.pathname };
  navigator.sendBeacon("/report", JSON.stringify({ id: newId(), at, kind, ...where, ...data }));
}

/** Reports each start of a handler, and its end unless it was interrupted first. */
export function reported(name, handler) {
  return async (params, onProgress, context) => {
    const { signal, invocationId } = context;
    const call = { name, invocationId, key: params.key, draft: params.draft };
    signal.addEventListener("abort", () => report("abort", { ...call, why: signal.reason?.name }));
    report("start", call);
    const result = await handler(params, onProgress, context);
    if (!signal.aborted) report("end", call);
    return result;
  };
}

/** Reports how turns end, and gives `openTab` the globals that it drives a page by. */
export function expose(client) {
  const streamed = {};
  client.on("message:chunk", ({ messageId, content }) => {
    streamed[messageId] = (streamed[messageId] ?? "") + content;
  });
  client.on("message:reset", ({ messageId, content }) => {
    streamed[messageId] = content;
  });
  client.on("message:complete", ({ id, status, content }) =>
    report("complete", { messageId: id, status, content, streamed: streamed[id] ?? "" }),
  );
  client.on("message:error", ({ error }) => report("error", { code: error.code }));
  client.on("function:result", ({ functionName: name, status }) =>
    report("result", { name, status }),
  );
  addEventListener("error", ({ message }) => report("uncaught", { message }));
  addEventListener("unhandledrejection", ({ reason }) =>
    report("uncaught", { message: reason?.stack ?? String(reason) }),
  );
  addEventListener("pagehide", () => {
    window.visit = undefined;
    // A client streams a turn from its start to each page, a restored one too.
    for (const id in streamed) delete streamed[id];
  });
  addEventListener("pageshow", ({ persisted }) => {
    window.visit = newId();
    if (persisted) report("restored");
  });
  window.client = client;
  window.send = (text) => {
    window.reply = client.sendMessage(text).catch((error) => error.code);
  };
}
