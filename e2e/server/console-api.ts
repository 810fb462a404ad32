import { strFromU8, unzipSync } from "fflate";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { connect } from "./api.js";

/** The `x-staff` header says who asks: `owner`, or a tenant's name. */
export function byStaffHeader(request) {
  const staff = request.headers.get("x-staff");
  return staff === "owner" || (staff ? { tenant: staff } : undefined);
}

/** A server with a console. A user is `ann`, or `ann@acme` for the same user at work in a tenant. */
export function startConsole({ prices = undefined, ...options } = {}) {
  const agent = startAgent({
    authenticate(request) {
      const [id, tenant] = byHeader(request)?.split("@") ?? [];
      return id && { id, tenant };
    },
    forUser: (user) => ({ tenant: user?.tenant }),
    console: { authorize: byStaffHeader, prices },
    ...options,
  });
  return {
    agent,
    owner: staffOf(agent, "owner"),
    staff: (tenant) => staffOf(agent, tenant),
    user: (name) => connect(agent, signedInAs(name)),
  };
}

export function staffOf(agent, name) {
  const send = (path, { headers = {}, ...init } = {}) =>
    agent.fetch(
      new Request(`http://localhost/console/api/${path}`, {
        ...init,
        headers: { "x-staff": name, ...headers },
      }),
    );
  return {
    send,
    get: async (path) => (await send(path)).json(),
    text: async (path) => (await send(path)).text(),
    remove: async (path) => (await send(path, { method: "DELETE" })).json(),
  };
}

/** The text of each file in a ZIP, by its path. */
export async function unzip(body) {
  const files = unzipSync(new Uint8Array(await new Response(body).arrayBuffer()));
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, strFromU8(bytes)]));
}
