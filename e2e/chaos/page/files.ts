import { report, reported } from "../../reliability/support/report.js";
import { resultOf } from "../result-of.js";

/** Large enough that a blow can land in its upload. */
export const contentOf = (name) => `${name}\n`.repeat(20_000);

/** By a file's name: the visit to this page during which it was made. */
const madeIn = new Map();

export function fileNamed(name) {
  madeIn.set(name, window.visit);
  return new File([contentOf(name)], name, { type: "text/plain" });
}

export function addFiles(client) {
  const handler = ({ key }) => ({ ...resultOf(key), file: fileNamed(key) });
  client.registerFunction("export", reported("export", handler), { description: "Makes a file" });

  // From the moment when the browser has a file on disk, no blow may lose it. A page that
  // begins the write only once it is back from the cache is too late for the page that followed it.
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value?.bytes && madeIn.get(value.name) === window.visit) {
      this.transaction.addEventListener("complete", () => {
        sessionStorage[`kept ${value.name}`] = true;
        report("kept", { key: value.name });
      });
    }
    return put.call(this, value, key);
  };
}
