import { setTimeout } from "node:timers/promises";

/** Polls until `check` gives something truthy. A throw counts as "not yet". */
export async function until(check, timeoutMs = 30_000, everyMs = 20) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await setTimeout(everyMs)) {
    const value = await (async () => check())().catch(() => undefined);
    if (value) return value;
  }
  throw new Error(`Still waiting for ${check}`);
}

/**
 * A browser tab, driven over the DevTools protocol since Playwright loses track of a page that
 * comes back from the page cache. `name` is `window.tabName` in each of its pages.
 */
export async function openTab(context, url, name, sessionItems = undefined) {
  const page = await context.newPage();
  await page.addInitScript(`window.tabName = ${JSON.stringify(name)}`);
  const devtools = await context.newCDPSession(page);

  /** Runs a function in the current page. Rejects if that page goes away first. */
  async function run(fn, ...args) {
    const { result, exceptionDetails } = await devtools.send("Runtime.evaluate", {
      expression: `(${fn})(...${JSON.stringify(args)})`,
      awaitPromise: true,
      returnByValue: true,
      userGesture: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }

  /** Runs a function that navigates, and waits until another page shows. */
  async function leave(fn, ...args) {
    const visit = await until(() => run(() => window.visit));
    await run(fn, ...args).catch(() => {});
    await until(() => run((last) => window.visit && window.visit !== last, visit));
  }

  if (sessionItems) {
    await page.goto(new URL("/blank", url).href);
    await run((items) => void Object.assign(sessionStorage, items), sessionItems);
  }
  await page.goto(url);

  return {
    page,
    devtools,
    run,
    leave,
    reload: () => leave(() => location.reload()),
    go: (path) => leave((to) => location.assign(to), path),
    send: (text) => run((message) => window.send(message), text),
    snapshot: () => run(() => client.getSnapshot()),
    close: () => page.close(),
    /** As the browser's "Duplicate tab" does: the same address, and a copy of `sessionStorage`. */
    async duplicate(nameFor = (_items) => "copy") {
      const [href, items] = await until(() => run(() => [location.href, { ...sessionStorage }]));
      return openTab(context, href, nameFor(items), items);
    },
  };
}
