import { CONSOLE_PREFIX } from "../../protocol/console.js";
import { isOwnPath } from "../http/create-app.js";

const CONSOLE_PATH = new RegExp(`^.*(${CONSOLE_PREFIX}(?:/|/api/.*|/assets/.*)?)$`);

/** These end in an id that a user chose, which may look like the end of any other route. */
const RECORD_PATH = new RegExp(`^.*?(${CONSOLE_PREFIX}/api/(?:conversations|users)/.*)$`);

/** The part of a request's path from `/console` on, if it is one of the console's. */
export function consolePathOf(request: Request): string | undefined {
  const { pathname } = new URL(request.url);
  const record = RECORD_PATH.exec(pathname)?.[1];
  // A server may be mounted below a path such as `/console/api/agent`.
  return record ?? (isOwnPath(pathname) ? undefined : CONSOLE_PATH.exec(pathname)?.[1]);
}
