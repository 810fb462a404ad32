import { notFound } from "../base/errors.js";

/** An id from a request. One that we would never have stored is simply not found. */
export function checkId(id: string | undefined): string {
  if (id === undefined || !/^[\w-]{1,80}$/.test(id)) throw notFound("conversation");
  return id;
}
