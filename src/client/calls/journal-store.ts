/**
 * The longest wait for one use of the database. Some browsers never answer a request to open it,
 * and a transaction waits for as long as another page keeps its own open.
 */
const ANSWER_MS = 5_000;

/** Makes requests of the store. What it gives to `answer` is the transaction's value. */
type Work<Value> = (store: IDBObjectStore, answer: (value: Value) => void) => void;

/**
 * Runs one transaction on the store `turns`, and resolves once that is on disk. It is given up
 * when the page goes away or the database doesn't answer in time. After a rejection it has
 * written nothing, unless the browser had already begun to commit it.
 */
export async function withStore<Value>(name: string, work: Work<Value>): Promise<Value> {
  const opening = indexedDB.open(name, 1);
  const controller = new AbortController();
  const giveUp = (): void => controller.abort();
  const timer = setTimeout(giveUp, ANSWER_MS);
  // WebKit keeps a transaction open while its page is in the back/forward cache. There it can't
  // finish, so it would block the store for the tab's next page and for every other tab.
  addEventListener("pagehide", giveUp);
  try {
    return await transact(opening, work, controller.signal);
  } finally {
    clearTimeout(timer);
    removeEventListener("pagehide", giveUp);
  }
}

function transact<Value>(
  opening: IDBOpenDBRequest,
  work: Work<Value>,
  signal: AbortSignal,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    let transaction: IDBTransaction | null = null;
    let value: Value;

    signal.onabort = () => {
      reject(new Error("IndexedDB didn't answer in time, or the page went away."));
      try {
        transaction?.abort();
        // WebKit delivers a waiting result once its page is back from the cache. The work must not
        // get it, since a further request would throw.
        transaction?.addEventListener("success", (event) => event.stopPropagation(), true);
      } catch {
        // It has ended or is being committed, which needs nothing more from this page.
      }
    };
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () => {
      transaction = opening.transaction;
      opening.result.createObjectStore("turns");
    };
    opening.onsuccess = () => {
      const database = opening.result;
      try {
        signal.throwIfAborted();
        transaction = database.transaction("turns", "readwrite", { durability: "strict" });
        transaction.oncomplete = () => resolve(value);
        transaction.onabort = () => reject(transaction?.error);
        work(transaction.objectStore("turns"), (answer) => {
          value = answer;
        });
      } catch (error) {
        reject(error);
      } finally {
        // The transaction goes on. An open connection could keep the page out of the cache.
        database.close();
      }
    };
  });
}
