import { createHash } from "node:crypto";
import { z } from "zod";
import { SetupError } from "./setup-error.js";

const Listing = z.array(
  z.object({ path: z.string(), size: z.number(), lfs: z.object({ oid: z.string() }).optional() }),
);

export type HubFile = z.infer<typeof Listing>[number];

/** How many times in a row a download may be cut without getting any further. */
const MAX_STALLS = 3;

export async function listFiles(repository: string, signal: AbortSignal): Promise<HubFile[]> {
  const response = await get(`api/models/${repository}/tree/main?recursive=true`, {}, signal);
  return Listing.parse(await response.json());
}

/** Resumes when the connection is cut, and throws at the end unless the checksum is the hub's. */
export async function* download(
  repository: string,
  file: HubFile,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const path = `${repository}/resolve/main/${file.path.split("/").map(encodeURIComponent).join("/")}`;
  const hash = createHash("sha256");
  let received = 0;
  let stalls = 0;
  while (received < file.size) {
    if (stalls === MAX_STALLS) throw new SetupError("The model's download keeps being cut off.");
    const response = await get(path, received ? { range: `bytes=${received}-` } : {}, signal);
    if (received && response.status !== 206) {
      await response.body?.cancel();
      throw new SetupError("The model's download was cut off.");
    }
    const before = received;
    try {
      for await (const chunk of response.body ?? []) {
        hash.update(chunk);
        received += chunk.length;
        yield chunk;
      }
    } catch {
      signal.throwIfAborted();
    }
    stalls = received > before ? 0 : stalls + 1;
  }
  if (file.lfs && hash.digest("hex") !== file.lfs.oid) {
    throw new SetupError("The downloaded model doesn't match its checksum.");
  }
}

async function get(
  path: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Response> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const response = await fetch(`${hub}/${path}`, {
    headers: HF_TOKEN ? { ...headers, authorization: `Bearer ${HF_TOKEN}` } : headers,
    signal,
  }).catch((cause: unknown) => {
    throw new SetupError("The model hub can't be reached.", { cause });
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const hint = [401, 403, 404].includes(response.status)
    ? " Check its name, and set HF_TOKEN if it is private or gated."
    : "";
  throw new SetupError(`The model hub answered ${response.status} for this model.${hint}`);
}
