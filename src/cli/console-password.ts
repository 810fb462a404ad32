// `pagehand serve --console-password`: the console behind the browser's own password prompt.
import { auth } from "hono/utils/basic-auth";
import { consolePathOf } from "../server/console/paths.js";
import { isSameSecret } from "./is-same-secret.js";

/** Guesses aren't limited, so the password has to be long. */
const SHORTEST_PASSWORD = 16;

/** An `authorize` that takes the password by HTTP Basic authentication, with any user name. */
export function passwordCheck(password: string): (request: Request) => boolean {
  if (password.length < SHORTEST_PASSWORD)
    throw new Error(`The console's password needs at least ${SHORTEST_PASSWORD} characters.`);
  return (request) => isSameSecret(auth(request)?.password ?? "", password);
}

/** Turns the console's refusal into the answer that makes a browser ask for the password. */
export async function askForPassword(request: Request, response: Response): Promise<Response> {
  const isRefused = response.status === 403 && consolePathOf(request) !== undefined;
  if (!isRefused || request.method === "HEAD") return response;
  const { error } = await response.clone().json();
  if (error.code !== "console_forbidden") return response;
  const headers = new Headers(response.headers);
  headers.set("www-authenticate", 'Basic realm="Pagehand console", charset="UTF-8"');
  return new Response(response.body, { status: 401, headers });
}
