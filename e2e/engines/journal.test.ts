// The journal alone, since a turn is in one of its transactions for only a few milliseconds.
import { expect, onTestFinished, test } from "vitest";
import { describeEngines } from "../support/engines/describe-engines.js";
import { serveSite } from "../support/site.js";

const PAGE = `import { Journal } from "./src/client/calls/journal.ts"; window.Journal = Journal;`;

/** Runs in the page. Keeps a transaction open, as a page of other code might, until `letGo`. */
function blockStore() {
  return new Promise((resolve) => {
    indexedDB.open("test").onsuccess = ({ target }) => {
      const store = target.result.transaction("turns", "readwrite").objectStore("turns");
      const spin = () => window.letGo || store.count().addEventListener("success", spin);
      spin();
      resolve();
    };
  });
}

/** Runs in the page. Hides it just before the claim's read is delivered, and gives the uncaught errors. */
async function claimWhileHiding() {
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  const { get } = IDBObjectStore.prototype;
  await new Promise((resolve) => {
    IDBObjectStore.prototype.get = function (key) {
      IDBObjectStore.prototype.get = get;
      const hide = () => dispatchEvent(new Event("pagehide"));
      this.transaction.db.addEventListener("success", hide, true);
      this.transaction.addEventListener("abort", resolve);
      return get.call(this, key);
    };
    journal.claim("call", "token", []).catch(() => {});
  });
  return errors;
}

async function openJournal() {
  window.journal = await Journal.open("test", "turn");
  return journal.id;
}

describeEngines((browser) => {
  async function openPage() {
    const site = await serveSite({ "/a": PAGE, "/b": PAGE });
    onTestFinished(site.close);
    return browser.open(`${site.url}/a`);
  }

  test("a page that leaves in the middle of a write doesn't block the next page", async () => {
    const tab = await openPage();
    const id = await tab.run(openJournal);
    for (const [round, path] of ["/b", "/a", "/b", "/a"].entries()) {
      await tab.leave((to) => {
        let left = false;
        addEventListener("pagehide", () => {
          left = true;
        });
        const write = () => left || journal.record("busy", { status: "success" }).then(write);
        for (let writer = 0; writer < 4; writer++) write();
        setTimeout(() => location.assign(to), 30);
      }, path);
      expect(await tab.run(openJournal)).toBe(id);
      expect(await tab.run((call) => journal.claim(call, "token", []), `call${round}`)).toBe(true);
    }
  });

  test("a result that arrives after its page was hidden causes no uncaught error", async () => {
    const tab = await openPage();
    await tab.run(openJournal);
    expect(await tab.run(claimWhileHiding)).toEqual([]);
    expect(await tab.run(() => journal.read())).toEqual({});
  });

  test("a claim gives up on a blocked store, and isn't made later", async () => {
    const tab = await openPage();
    await tab.run(openJournal);
    await tab.run(blockStore);
    await expect(tab.run(() => journal.claim("call", "token", []))).rejects.toThrow(/in time/);
    await tab.run(() => void Object.assign(window, { letGo: true }));
    expect(await tab.run(() => journal.read())).toEqual({});
  });
});
