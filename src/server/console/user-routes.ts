import { type Context, Hono } from "hono";
import type { UserSummary } from "../../protocol/console.js";
import { AgentError } from "../../protocol/errors.js";
import type { Access } from "../turn/records.js";
import type { ConsoleDependencies } from "./dependencies.js";
import { exportUser } from "./export-user.js";
import { findOwner } from "./find-owner.js";
import type { Guarded } from "./guard.js";
import { readTexts } from "./parameters.js";
import { attachmentHeaders, sendDownload } from "./send-download.js";

/** One user's data, below `/users`, by their id or their hash. With a tenant, only their part of it. */
export function userRoutes(dependencies: ConsoleDependencies): Hono<Guarded> {
  const { store, limits, showReasoning, logger } = dependencies;
  const { records } = store;

  async function userOf(c: Context<Guarded>): Promise<{ summary: UserSummary; access: Access }> {
    const access = readTexts(c, "tenant");
    const given = c.req.param("user") ?? "";
    const hash = await findOwner(records, given, access);
    const counts = await records.countRecordsOf(hash, access);
    if (counts.conversations + counts.files === 0) {
      const message = "Nothing is stored of this user.";
      throw new AgentError({ type: "not_found_error", code: "user_not_found", message });
    }
    const id = given === hash ? await records.findUserId(hash, access) : given;
    return { summary: { user: { hash, id }, ...counts }, access };
  }

  return new Hono<Guarded>()
    .get("/:user", async (c) => c.json((await userOf(c)).summary))
    .get("/:user/export", async (c) => {
      const { summary, access } = await userOf(c);
      const { hash } = summary.user;
      logger.info({ owner: hash, tenant: access.tenant }, "the console exports a user's data");
      const zip = exportUser(summary.user, access, { store, showReasoning, ...limits });
      const headers = attachmentHeaders(`user-${hash.slice(0, 12)}.zip`, "application/zip");
      return sendDownload(c, zip, headers, limits);
    })
    .delete("/:user", async (c) => {
      const { summary, access } = await userOf(c);
      const { hash } = summary.user;
      await dependencies.deleteOwner(hash, access.tenant);
      logger.info({ owner: hash, tenant: access.tenant }, "the console deleted a user's data");
      return c.json(summary);
    });
}
