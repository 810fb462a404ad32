// The page's side of `uploads.ts`.
import { report, reported } from "../reliability/support/report.js";

/** Large enough that a blow can land in its upload. */
export const contentOf = (name) => `${name}\n`.repeat(20_000);

const fileNamed = (name) => new File([contentOf(name)], name, { type: "text/plain" });

export function addUploads(client) {
  const handler = ({ key }) => ({ key, file: fileNamed(key) });
  client.registerFunction("export", reported("export", handler), { description: "Makes a file" });

  window.send = (text) => {
    const { attachment } = JSON.parse(text);
    const attachments = attachment ? [fileNamed(attachment)] : [];
    window.reply = client.sendMessage(text, { attachments }).catch((error) => error.code);
  };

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
