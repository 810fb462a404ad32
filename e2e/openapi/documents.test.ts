import { fromOpenApi } from "pagehand/openapi";
import { describe, expect, test } from "vitest";
import { answerWith, bodyOf, documentOf, object, ref, serveApi, startApi } from "./start-api.js";

const text = { type: "string" };
const namesOf = (registry) => registry.listFunctions().map(({ name }) => name);

const YAML = `openapi: 3.0
info: { title: Café }
servers: [{ url: ../v2/ }]
x-shared: &shared
  summary: |
    Lists the orders
paths:
  /orders:
    get:
      <<: *shared
      operationId: list
`;

describe("a document", () => {
  const json = JSON.stringify(
    documentOf({ "/orders": { get: { operationId: "list", summary: "Lists the orders" } } }),
    null,
    2,
  );
  const asSaved = (source) => [source, `\uFEFF${source.replaceAll("\n", "\r\n")}`];

  test.each([...asSaved(YAML), ...asSaved(json)])(
    "is read as text and by its address (%#)",
    async (source) => {
      const { url } = await serveApi(answerWith(200, source, {}));
      for (const given of [source, url, new URL(url)]) {
        expect((await fromOpenApi(given)).listFunctions()).toMatchObject([
          { name: "orders.list", description: "Lists the orders. (GET /orders)" },
        ]);
      }
    },
  );

  test.each([
    [answerWith(404, ""), /document http.*status 404/],
    [answerWith(200, ""), /is empty/],
    [answerWith(200, "<!doctype html>"), /is a web page/],
    [answerWith(200, { paths: {} }), /neither "openapi: 3.x" nor "swagger: 2.0"/],
    [answerWith(200, "a: 1\na: 2"), /line 2/],
    [answerWith(200, Buffer.from(YAML, "latin1")), /utf-8/],
  ])("that can't be read says why (%#)", async (answer, message) => {
    await expect(fromOpenApi((await serveApi(answer)).url)).rejects.toThrow(message);
  });

  test("gets the API's headers only on the API's origin", async () => {
    const [own, other] = await Promise.all([1, 2].map(() => serveApi(answerWith(200, YAML))));
    const options = { baseUrl: own.url, headers: { authorization: "secret" } };
    for (const { url } of [own, other]) await fromOpenApi(url, options);
    expect([own, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      "secret",
      undefined,
    ]);
  });

  test("of Swagger 2.0 works, and is left as it was", async () => {
    const list = (name, place, collectionFormat) => ({
      name,
      in: place,
      type: "array",
      items: { type: "integer" },
      collectionFormat,
    });
    const document = {
      swagger: "2.0",
      consumes: ["application/json"],
      parameters: { Size: { name: "size", in: "formData", type: "string", enum: ["S"] } },
      definitions: { Pet: object({ name: text }, { required: ["name"] }) },
      paths: {
        "/pets": {
          get: {
            parameters: [
              list("a", "query"),
              list("b", "query", "multi"),
              list("c", "query", "tsv"),
            ],
          },
          put: { parameters: [{ name: "pet", in: "body", schema: { $ref: "#/definitions/Pet" } }] },
          post: { parameters: [{ $ref: "#/parameters/Size" }, list("ids", "formData")] },
        },
      },
    };
    const before = structuredClone(document);
    const { run, requests } = await startApi(document);
    expect((await run("pets.put_pets", { body: {} })).error).toContain("body.name: is required");
    expect((await run("pets.post_pets", { body: { size: "L" } })).error).toContain("body.size");
    await run("pets.get_pets", { a: [1, 2], b: [3, 4], c: [5, 6] });
    await run("pets.post_pets", { body: { size: "S", ids: [1, 2] } });
    expect(requests).toMatchObject([
      { url: "/pets?a=1,2&b=3&b=4&c=5%096" },
      { text: "size=S&ids=1,2" },
    ]);
    expect(document).toEqual(before);
  });
});

describe("the server", () => {
  async function urlCalled(document, options) {
    let called = "";
    const fetch = async (url) => {
      if (url.endsWith("openapi.json")) return Response.json(document);
      called = url;
      return Response.json({});
    };
    const registry = await fromOpenApi("https://app.invalid/docs/openapi.json", {
      fetch,
      ...options,
    });
    await registry.execute("a.get_a");
    return called;
  }
  const withServers = (servers, own) =>
    documentOf({ "/a": { get: { servers: own } } }, { servers });
  const variables = { region: { default: "eu" } };

  test.each([
    [withServers(), "https://app.invalid/a"],
    [withServers([{ url: "../v2/" }]), "https://app.invalid/v2/a"],
    [withServers([{ url: "https://{region}.invalid/v1", variables }]), "https://eu.invalid/v1/a"],
    [withServers([{ url: "https://live.invalid" }, { url: "/api" }]), "https://app.invalid/api/a"],
    [withServers([{ url: "/v1" }], [{ url: "/own" }]), "https://app.invalid/own/a"],
    [
      { swagger: "2.0", host: "old.invalid", basePath: "/v1", paths: { "/a": { get: {} } } },
      "https://old.invalid/v1/a",
    ],
  ])("is the document's (%#)", async (document, url) => {
    expect(await urlCalled(document)).toBe(url);
  });

  test("is baseUrl before any other, and an error says when there is none", async () => {
    const document = withServers([{ url: "/v1" }], [{ url: "/own" }]);
    expect(await urlCalled(document, { baseUrl: "https://b.invalid/x/" })).toBe(
      "https://b.invalid/x/a",
    );
    await expect((await fromOpenApi(document)).execute("a.get_a")).rejects.toThrow("baseUrl");
  });
});

describe("operations", () => {
  const paths = {
    "/orders": {
      get: { operationId: "list" },
      head: {},
      post: { operationId: "orders/create", tags: ["Café orders", "x"] },
    },
    "/orders/{id}": {
      get: { operationId: "list" },
      put: { operationId: "list_2" },
      delete: { tags: ["注文"] },
    },
    "/": {
      get: { operationId: `${"a".repeat(60)}1` },
      options: { operationId: `${"a".repeat(60)}2` },
    },
  };

  test("get legal names of their own", async () => {
    const names = namesOf(await fromOpenApi(documentOf(paths)));
    expect(names).toEqual([
      "orders.list",
      "orders.head_orders",
      "Cafe_orders.orders_create",
      "orders.list_3",
      "orders.list_2",
      "orders.delete_orders_by_id",
      expect.stringMatching(/^api\.a{43}_\w{6}$/),
      expect.stringMatching(/^api\.a{43}_\w{6}$/),
    ]);
  });

  test("whose tags give no name are described by all of those", async () => {
    const tagged = { "/v1/a": { get: { tags: ["顧客"] }, put: { tags: ["請求"] }, post: {} } };
    const { client, model } = await startApi(documentOf(tagged));
    await client.sendMessage("Hello");
    expect(model.requests[0].system).toContain("顧客; 請求");
  });

  test("are chosen by include, and keep their names", async () => {
    const seen = [];
    const include = (operation) => seen.push(operation) && operation.path === "/orders/{id}";
    expect(namesOf(await fromOpenApi(documentOf(paths), { include }))).toEqual([
      "orders.list_3",
      "orders.list_2",
      "orders.delete_orders_by_id",
    ]);
    expect(seen[2]).toEqual({
      method: "POST",
      path: "/orders",
      operationId: "orders/create",
      tags: ["Café orders", "x"],
    });
  });

  test("ask for approval unless they only read, or are told otherwise", async () => {
    async function marks(requiresApproval) {
      const registry = await fromOpenApi(documentOf(paths), { requiresApproval });
      return registry
        .listFunctions()
        .map((fn) => (fn.readOnly ? "r" : "w") + (fn.requiresApproval ? "?" : ""))
        .join(" ");
    }
    expect(await marks()).toBe("r r w? r w? w? r w?");
    expect(await marks(({ method }) => ({ HEAD: true, PUT: false })[method])).toBe(
      "r r? w? r w w? r w?",
    );
  });

  test("send nothing until they are approved", async () => {
    const { run, client, requests } = await startApi(documentOf(paths), {
      requiresApproval: undefined,
    });
    const running = run("orders.list_2", { id: "7" });
    await expect.poll(() => client.getSnapshot().approvals).toHaveLength(1);
    expect(requests).toEqual([]);
    await client.approveFunction(client.getSnapshot().approvals[0].invocationId);
    await running;
    expect(requests).toMatchObject([{ method: "PUT", url: "/orders/7" }]);
  });

  test("that can't be offered are named, and the rest work", async () => {
    const json = (schema) => bodyOf("application/json", schema);
    const { names, warnings, run } = await startApi(
      documentOf({
        "/a": {
          post: { operationId: "dangling", requestBody: json(object({ x: ref("Gone") })) },
          put: { operationId: "remote", parameters: [{ $ref: "other.yaml#/Id" }] },
          get: { requestBody: json(text) },
          trace: {},
          patch: { operationId: "fine", responses: { 200: json(ref("Gone")) } },
        },
        "/b": { $ref: "#/paths/~1b" },
      }),
    );
    expect(warnings).toEqual([
      expect.stringMatching(/of \/b.*leads to itself/),
      expect.stringMatching(
        /dangling \(POST \/a\).*schemas\/Gone" at #\/paths\/~1a\/post\/properties\/body\/properties\/x/,
      ),
      expect.stringMatching(/remote \(PUT \/a\).*another document/),
      expect.stringMatching(/GET \/a.*body/),
      expect.stringMatching(/TRACE \/a/),
    ]);
    expect(names()).toEqual(["a.fine"]);
    expect((await run("a.fine")).status).toBe("success");
  });

  test("past what a server takes are named, and the page still works", async () => {
    const get = {
      description: "word ".repeat(200),
      parameters: [..."abc"].map((name) => ({
        name,
        in: "query",
        description: "note ".repeat(100),
      })),
    };
    const many = Array.from({ length: 2_100 }, (_, index) => [`/a/n${index}`, { get }]);
    const { names, warnings, run } = await startApi(documentOf(Object.fromEntries(many)));
    expect(names()).toHaveLength(1_900);
    expect(warnings).toEqual([expect.stringMatching(/"include".*200: GET \/a\/n1900, /)]);
    expect((await run("a.get_a_n1899")).status).toBe("success");
  }, 60_000);
});

describe("schemas", () => {
  async function startWith(schemas) {
    const content = { "application/json": { schema: ref("Body") } };
    const responses = { 404: { description: "No" }, 201: { $ref: "#/components/responses/Made" } };
    const api = await startApi(
      documentOf(
        { "/a": { post: { operationId: "make", requestBody: { content }, responses } } },
        { components: { schemas, responses: { Made: { description: "Made", content } } } },
      ),
    );
    const problemOf = (body) =>
      api.registry.execute("a.make", { body }).then(
        () => undefined,
        ({ message }) => message,
      );
    return { ...api, problemOf, declaration: api.declarationOf("a.make") };
  }

  test("have readOnly properties only in results, and writeOnly ones only in requests", async () => {
    const { declaration, problemOf } = await startWith({
      Id: { type: "integer", readOnly: true },
      Base: object({ id: ref("Id"), password: { ...text, writeOnly: true } }),
      Body: { allOf: [ref("Base"), object({ name: text }, { required: ["id", "name"] })] },
    });
    expect(declaration.parameters.properties.body).toEqual(
      object({ password: text, name: text }, { required: ["name"] }),
    );
    expect(declaration.returns).toEqual({
      description: "Made",
      schema: object({ id: { type: "integer" }, name: text }, { required: ["id", "name"] }),
    });
    expect(await problemOf({ name: "Ann" })).toBeUndefined();
  });

  test("of 3.0 keep their meaning, and their slips cost nothing", async () => {
    const { problemOf } = await startWith({
      Size: { type: "string", enum: ["S"] },
      Body: object({
        size: { allOf: [ref("Size")], nullable: true },
        price: {
          type: "number",
          minimum: 0,
          exclusiveMinimum: true,
          maximum: 9,
          exclusiveMaximum: false,
        },
        code: { type: "string", pattern: "^[\\w-.]+$", format: "sku", xml: { name: "c" } },
        ruby: { type: "string", pattern: "\\A\\d+\\z" },
        python: { type: "string", pattern: "(?P<n>\\d+)" },
        sloppy: { type: "String", required: true, enum: [], description: null },
      }),
    });
    expect(
      await problemOf({ size: null, price: 9, code: "a-b", ruby: "1", python: "1", sloppy: "x" }),
    ).toBeUndefined();
    expect(await problemOf({ size: "L", price: 0, code: "a b" })).toMatch(
      /size: must be one of.*price: must be greater than 0.*code: must match/,
    );
  });

  test("with a discriminator check the option that it names", async () => {
    const child = (properties) => ({ allOf: [ref("Body"), object(properties)] });
    const { problemOf } = await startWith({
      Body: {
        ...object({ kind: text }),
        oneOf: [ref("Cat"), ref("Dog")],
        discriminator: { propertyName: "kind", mapping: { cat: "#/components/schemas/Cat" } },
      },
      Cat: child({ lives: { maximum: 9 } }),
      Dog: child({ tricks: { type: "array" } }),
    });
    expect(await problemOf({ kind: "cat", lives: 9 })).toBeUndefined();
    expect(await problemOf({ kind: "Dog", tricks: [] })).toBeUndefined();
    expect(await problemOf({ kind: "cat", lives: 10 })).toContain("body.lives: must be at most 9");
    expect(await problemOf({ kind: "fish" })).toContain("body.kind");
  });

  test("that are too large and deep are cut for the model, and checked whole", async () => {
    const schemas = { L30: { type: "integer" }, Body: ref("L0") };
    for (let level = 0; level < 30; level++) {
      const below = ref(`L${level + 1}`);
      schemas[`L${level}`] = object({ a: below, b: below, c: below, d: below });
    }
    const { declaration, run, requests } = await startWith(schemas);
    expect(JSON.stringify(declaration.parameters)).toContain("Its parts aren't shown.");
    const nested = (value) => Array.from({ length: 30 }).reduce((inner) => ({ a: inner }), value);
    expect((await run("a.make", { body: nested("x") })).error).toContain("a.a: must be integer");
    await run("a.make", { body: nested(1) });
    expect(requests).toHaveLength(1);
  });

  test("of a dereferenced document may contain themselves", async () => {
    const Body = object({ name: text });
    Body.properties.parent = Body;
    const { problemOf } = await startWith({ Body });
    expect(await problemOf({ parent: { parent: { parent: { parent: { name: 1 } } } } })).toContain(
      "parent.name: must be string",
    );
  });
});
