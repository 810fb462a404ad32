import { ownerOfUser } from "../http/identity.js";
import type { Access, Records } from "../turn/records.js";

/** The hash that a user's data is stored under, given their id or that hash. An id may look like a hash too. */
export async function findOwner(records: Records, user: string, access: Access): Promise<string> {
  if (!/^[\da-f]{64}$/.test(user)) return ownerOfUser(user);
  const { conversations, files } = await records.countRecordsOf(user, access);
  return conversations + files > 0 ? user : ownerOfUser(user);
}
