import { type Context, Hono } from "hono";
import { z } from "zod";
import { FILE_HEADER } from "../../../protocol/files.js";
import { notFound } from "../../base/errors.js";
import { fileTooLarge, uploaderOf } from "../../files/files.js";
import type { Caller } from "../../turn/turn.js";
import { checkShape } from "../check-shape.js";
import type { HttpServices } from "../http-services.js";
import { id } from "./requests.js";

const uploadRequest = z.object({
  id,
  name: z.string().default(""),
  type: z.string().default(""),
  for: z.enum(["message", "result"]).default("message"),
});

/** Uploads and downloads, below `/files`. */
export function fileRoutes(
  services: HttpServices,
  callerOf: (c: Context) => Promise<Caller>,
): Hono {
  const { engine, replies } = services;

  return new Hono()
    .get("/", async (c) => {
      const { rules } = await engine.filesFor(await callerOf(c));
      return c.json(rules);
    })
    .post("/:id", async (c) => {
      const caller = await callerOf(c);
      const stated = Object.fromEntries(new URLSearchParams(c.req.header(FILE_HEADER)));
      const request = checkShape({ ...stated, id: c.req.param("id") }, uploadRequest);
      const { files, rules } = await engine.filesFor(caller);
      const bytes = await services.upload(c, caller, {
        bytes: rules.fileBytes,
        refusal: () => fileTooLarge(request.name, rules.fileBytes),
      });
      const upload = { name: request.name, statedType: request.type, purpose: request.for, bytes };
      return c.json({ file: await files.save(uploaderOf(caller), request.id, upload) });
    })
    .get("/:id", async (c) => {
      const caller = await callerOf(c);
      return replies.download(c, caller, await engine.files.get(caller.owner, fileId(c)));
    })
    .delete("/:id", async (c) => {
      await engine.files.discard((await callerOf(c)).owner, fileId(c));
      return c.json({ deleted: true });
    });
}

/** One that we would never have stored is simply not found. */
function fileId(c: Context): string {
  const checked = id.safeParse(c.req.param("id"));
  if (!checked.success) throw notFound("file");
  return checked.data;
}
