// Values that go into an address must come out of it unchanged, as the URL parser reads it.
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Context } from "hono";
import { openRoute } from "../../src/client/page/open-route.js";
import { joinPairs, writePairs, writePathValue } from "../../src/openapi/write-parameter.js";
import { AgentError } from "../../src/protocol/errors.js";
import { readFilter } from "../../src/server/console/parameters.js";
import { matchesPattern, normalizeOrigin } from "../../src/server/http/origin-pattern.js";
import { anyText, type Properties, textOf, unlessRefused } from "./inputs.js";

const HOST_PIECES = [..."*.a:@/\\#é", "example", ".com", "example.com", "*.", ":8080", "%2A", "A"];
const origin = fc
  .tuple(fc.constantFrom("https://", "http://", "HTTPS://", "app://", ""), textOf(HOST_PIECES, 5))
  .map((parts) => parts.join(""));

const texts = fc.array(anyText, { minLength: 1, maxLength: 3 });

const QUERY_NAMES = ["from", "to", "q", "limit", "ending", "gapKind", "gapKey", "__proto__"];
const QUERY_VALUES = ["2024-02-29", "2023-02-29", "1970-01-01", "9999-12-31", "1e2", "0", "DONE"];

export const ADDRESSES: Properties = {
  "an allowed origin is refused, or normalized once and for all": fc.property(origin, (typed) => {
    const refusal = /isn't an origin|top-level domain/;
    const normal = unlessRefused(refusal, () => normalizeOrigin(typed));
    if (normal !== undefined) assert.equal(normalizeOrigin(normal), normal);
  }),

  "an origin pattern admits only subdomains, as the URL parser sees them": fc.property(
    origin,
    fc.constantFrom("", ".example.com"),
    (start, end) => {
      const text = start + end;
      if (!matchesPattern("https://*.example.com", text)) return;
      const url = new URL(text);
      assert(url.origin === text && url.hostname.endsWith(".example.com"));
    },
  ),

  "a route's values stay in their own segment and parameter": fc.asyncProperty(
    anyText,
    anyText,
    async (id, q) => {
      const route = { name: "order", path: "/orders/:id/items?q=:q" };
      const opening = openRoute(route, { id, q }, { navigate() {} });
      if (["", ".", ".."].includes(id)) return assert.rejects(opening, /needs a valid id/);
      const url = new URL((await opening).navigatedTo, "http://localhost");
      assert.deepEqual(url.pathname.split("/").map(decodeURIComponent), [
        "",
        "orders",
        id,
        "items",
      ]);
      assert.deepEqual([...url.searchParams], q ? [["q", q]] : []);
    },
  ),

  "an OpenAPI query gives back its values, in each style": fc.property(
    anyText,
    texts,
    fc.boolean(),
    (name, values, allowReserved) => {
      const read = (value: string[] | Record<string, string>, style: object): string[][] => {
        const query = joinPairs(writePairs(name, value, { ...style, allowReserved }));
        return [...new URL(`http://localhost/?${query}`).searchParams];
      };
      const [first = ""] = values;
      assert.deepEqual(
        read(values, {}),
        values.map((value) => [name, value]),
      );
      assert.deepEqual(read(values, { explode: false }), [[name, values.join(",")]]);
      assert.deepEqual(read(values, { style: "pipeDelimited" }), [[name, values.join("|")]]);
      assert.deepEqual(read({ k: first }, { style: "deepObject" }), [[`${name}[k]`, first]]);
    },
  ),

  "an OpenAPI path value is one segment, whose items can be told apart": fc.property(
    texts,
    (values) => {
      const simple = writePathValue("id", values, {});
      assert.doesNotMatch(simple, /[/\\?#]/);
      assert.deepEqual(simple.split(",").map(decodeURIComponent), values);
      const matrix = writePathValue("id", values, { style: "matrix", explode: true });
      const items = matrix.split(";id").slice(1);
      assert.deepEqual(
        items.map((item) => decodeURIComponent(item.slice("=".length))),
        values,
      );
    },
  ),

  "the console's query is a filter within its bounds, or a 400": fc.property(
    fc.array(
      fc.tuple(
        fc.constantFrom(...QUERY_NAMES),
        fc.oneof(fc.constantFrom(...QUERY_VALUES), anyText),
      ),
      { maxLength: 3 },
    ),
    (pairs) => {
      const url = `http://localhost/?${new URLSearchParams(pairs)}`;
      try {
        const { from, to, limit } = readFilter({ req: { url }, var: { access: {} } } as Context);
        assert(Date.parse(from) <= Date.parse(to) && limit >= 1 && limit <= 200);
      } catch (error) {
        if (!(error instanceof AgentError && error.code === "invalid_parameter")) throw error;
      }
    },
  ),
};
