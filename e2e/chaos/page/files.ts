import { report, reported } from "../../reliability/support/report.js";
import { resultOf } from "../result-of.js";

/** Large enough that a blow can land in its upload. */
export const contentOf = (name) => `${name}\n`.repeat(20_000);

export const fileNamed = (name) => new File([contentOf(name)], name, { type: "text/plain" });

export function addFiles(client) {
  const handler = ({ key }) => ({ ...resultOf(key), file: fileNamed(key) });
  client.registerFunction("export", reported("export", handler), { description: "Makes a file" });

  // From the moment when the browser has a file on disk, no blow may lose it.
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value?.bytes) {
      this.transaction.addEventListener("complete", () => {
        sessionStorage[`kept ${value.name}`] = true;
        report("kept", { key: value.name });
      });
    }
    return put.call(this, value, key);
  };
}
