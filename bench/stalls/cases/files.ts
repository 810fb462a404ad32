import { filling, LIMITS } from "../inputs.js";
import type { User } from "../user.js";
import type { Case } from "./requests.js";

async function attach(user: User, name: string, content: string | Buffer): Promise<void> {
  const id = await user.upload(name, content);
  await user.say({ files: [id] });
  await user.request(`/chat/v1/files/${id}`);
}

/** One character beyond Latin-1 makes the whole request a text of two bytes a character. */
async function sendLargestPdfs(user: User): Promise<void> {
  const upload = (): Promise<string> => user.upload("a.pdf", `%PDF-1.4\n${"a".repeat(6_990_000)}`);
  await user.say({ text: "你好", files: [await upload(), await upload()] });
}

export const FILES: Record<string, Case> = {
  "File of 10 MB of line ends": (user) => attach(user, "a.txt", `a${filling("\r")}`),
  "File of 10 MB in UTF-16": (user) =>
    attach(user, "a.csv", Buffer.from(`\uFEFF${"名,前\r\n".repeat(1_040_000)}`, "utf16le")),
  "Image of 10 MB whose size comes last": (user) => {
    const [start, size] = ["ffd8ffe00002", "ffc0000b080001000101011100"];
    const padding = "ff".repeat(LIMITS.fileBytes - 100);
    return attach(user, "a.jpg", Buffer.from(start + padding + size, "hex"));
  },
  "PDF of 10 MB of pages": (user) => attach(user, "a.pdf", `%PDF-1.4\n${filling("/Type/Page ")}`),
  "PDF of 10 MB that the model is sent": (user) =>
    attach(user, "a.pdf", `%PDF-1.4\n${filling("a")}`),
  "PDFs of 14 MB that the model is sent with Chinese": sendLargestPdfs,
  "PDFs of 14 MB that Anthropic is sent with Chinese": (user) =>
    sendLargestPdfs(user.withAnthropic()),
};
