import { STATUS_CODES } from "node:http";
import { effectOf } from "pagehand";
import { describe, expect, test } from "vitest";
import { answerWith, bodyOf, documentOf, object, ref, serveApi, startApi } from "./start-api.js";

const text = { type: "string" };
const one = (method, path, operation, more) =>
  documentOf({ [path]: { [method]: { operationId: "run", tags: ["api"], ...operation } } }, more);
const posting = (requestBody, more) => one("post", "/things", { requestBody }, more);

describe("the specification's style examples", () => {
  const values = ["blue", ["blue", "black", "brown"], { R: 100, G: 200, B: 150 }];

  // biome-ignore format: a row for each style, with a string, a list and an object.
  test.each([
    ["path", "matrix", false, ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"],
    ["path", "matrix", true, ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"],
    ["path", "label", false, ".blue", ".blue,black,brown", ".R,100,G,200,B,150"],
    ["path", "label", true, ".blue", ".blue.black.brown", ".R=100.G=200.B=150"],
    ["path", undefined, undefined, "blue", "blue,black,brown", "R,100,G,200,B,150"],
    ["path", "simple", true, "blue", "blue,black,brown", "R=100,G=200,B=150"],
    ["header", undefined, undefined, "blue", "blue,black,brown", "R,100,G,200,B,150"],
    ["header", "simple", true, "blue", "blue,black,brown", "R=100,G=200,B=150"],
    ["query", "form", false, "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"],
    ["query", undefined, undefined, "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"],
    ["query", "spaceDelimited", false, "color=blue", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"],
    ["query", "pipeDelimited", false, "color=blue", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"],
    ["query", "deepObject", true, "color=blue", "color%5B0%5D=blue&color%5B1%5D=black&color%5B2%5D=brown", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"],
  ])("in a %s, %s, explode %s", async (place, style, explode, ...expected) => {
    const parameters = [{ name: "color", in: place, style, explode, schema: {} }];
    const path = place === "path" ? "/{color}" : "/";
    const { registry, requests } = await startApi(one("get", path, { parameters }));
    for (const color of values) await registry.execute("api.run", { color });
    const written = requests.map(({ url, headers }) => headers.color ?? url.replace(/^\/\??/, ""));
    expect(written).toEqual(expected);
  });
});

describe("parameters", () => {
  test("are encoded, and left out if they are null or an empty list", async () => {
    const query = (name, more) => ({ name, in: "query", schema: {}, ...more });
    const parameters = [
      query("q"),
      query("path", { allowReserved: true }),
      { name: "where", in: "query", content: { "application/json": { schema: object({}) } } },
      ...["none", "tags", "zero", "off", "blank"].map((name) => query(name)),
    ];
    const { run, requests } = await startApi(one("get", "/find", { parameters }));
    const rest = { none: null, tags: [], zero: 0, off: false, blank: "" };
    await run("api.run", { q: "é &=#+", path: "a/b:c&d#", where: { a: 1 }, ...rest });
    expect(requests[0].url).toBe(
      "/find?q=%C3%A9%20%26%3D%23%2B&path=a/b:c%26d%23&where=%7B%22a%22%3A1%7D&zero=0&off=false&blank=",
    );
  });

  test("whose names clash or are refused get others, and are sent under their own", async () => {
    const parameters = ["id", "body", "page[size]", "page_size", "$top", "名前"].map((name) => ({
      name,
      in: "query",
      schema: text,
    }));
    const requestBody = bodyOf("application/json", text);
    const { run, requests } = await startApi(one("put", "/a/{id}", { parameters, requestBody }));
    await run("api.run", {
      id: "1",
      id_query: "2",
      body_query: "3",
      page_size_query: "4",
      page_size: "5",
      top: "6",
      query: "7",
      body: "8",
    });
    expect(decodeURIComponent(requests[0].url)).toBe(
      "/a/1?id=2&body=3&page[size]=4&page_size=5&$top=6&名前=7",
    );
    expect(requests[0].text).toBe('"8"');
  });

  test("of a path are shared, may be references, and give way to an operation's own", async () => {
    const limit = (maximum) => ({ name: "limit", in: "query", schema: { maximum } });
    const document = documentOf(
      {
        "/a/{id}": {
          parameters: [{ $ref: "#/components/parameters/Id" }, limit(5)],
          get: { operationId: "list", parameters: [limit(50)] },
        },
      },
      {
        components: {
          parameters: {
            Id: { name: "id", in: "path", schema: { type: "integer", readOnly: true } },
          },
        },
      },
    );
    const { run, requests } = await startApi(document);
    expect((await run("a.list", { id: "x", limit: 51, other: 1 })).error).toBe(
      'Invalid arguments for "a.list": id: must be integer, not string; limit: must be at most 50; other: is not allowed',
    );
    await run("a.list", { id: 7, limit: 50 });
    expect(requests.map(({ url }) => url)).toEqual(["/a/7?limit=50"]);
  });
});

describe("no argument", () => {
  test("leaves its path segment", async () => {
    const { run, requests } = await startApi(one("delete", "/users/{id}/avatar"), {
      requiresApproval: undefined,
    });
    for (const id of ["", ".", "..", "../admin", "a\\..\\b", "/", "..;"]) {
      const call = await run("api.run", { id });
      expect([id, call.code, effectOf(call)]).toEqual([id, "invalid_arguments", "not-done"]);
    }
    expect(requests).toEqual([]);
  });

  test("adds to the path, the query or the host", async () => {
    const { registry, requests } = await startApi(one("get", "/{id}"));
    for (const id of ["a/b", "a?b#c", "%2e%2e", "//b.invalid", "@b.invalid", "..."])
      await registry.execute("api.run", { id });
    expect(requests.map(({ url }) => url)).toEqual([
      "/a%2Fb",
      "/a%3Fb%23c",
      "/%252e%252e",
      "/%2F%2Fb.invalid",
      "/%40b.invalid",
      "/...",
    ]);
  });

  test("sets a credential, the method or a header of the owner's", async () => {
    const header = (name) => ({ name, in: "header", schema: text });
    const names = ["Authorization", "Cookie", "X-CSRF-Token", "X-Api-Key", "X-Shop-Pass", "Host"];
    const parameters = [
      ...[...names, "X-HTTP-Method-Override", "X-Tenant", "Idempotency-Key"].map(header),
      { name: "session", in: "cookie", required: true, schema: text },
      { name: "key", in: "query", schema: text },
      { name: "filter", in: "query", schema: object({}) },
    ];
    const securitySchemes = {
      header: { type: "apiKey", in: "header", name: "x-shop-pass" },
      query: { type: "apiKey", in: "query", name: "key" },
    };
    let count = 0;
    const { run, requests, declarationOf } = await startApi(
      one("get", "/a", { parameters }, { components: { securitySchemes } }),
      { headers: async () => ({ "x-tenant": `own-${++count}` }) },
    );
    expect(Object.keys(declarationOf("api.run").parameters.properties)).toEqual([
      "filter",
      "X-Tenant",
      "Idempotency-Key",
    ]);
    for (const args of [
      { Authorization: "Bearer x" },
      { filter: { key: "x" } },
      { filter: { _method: "DELETE" } },
      { "Idempotency-Key": "a\r\nCookie: b" },
    ]) {
      expect((await run("api.run", args)).code).toBe("invalid_arguments");
    }
    await run("api.run", { "X-Tenant": "other", "Idempotency-Key": "k" });
    await run("api.run");
    expect(
      requests.map(({ headers }) => [headers["x-tenant"], headers["idempotency-key"]]),
    ).toEqual([
      ["own-1", "k"],
      ["own-2", undefined],
    ]);
  });
});

describe("a body", () => {
  const binary = { type: "string", format: "binary" };
  const file = (name = "a.csv") => new File([`in ${name}`], name, { type: "text/csv" });
  const formOf = ({ bytes, headers }) => new Response(bytes, { headers }).formData();

  test("is JSON where that is offered, under its own media type", async () => {
    const content = { "application/xml": {}, "application/merge-patch+json": { schema: {} } };
    const { run, requests } = await startApi(posting({ content }), {
      headers: { "content-type": "text/plain" },
    });
    await run("api.run", { body: { a: null } });
    await run("api.run");
    expect(requests.map(({ headers, text }) => [headers["content-type"], text])).toEqual([
      ["application/merge-patch+json", '{"a":null}'],
      [undefined, ""],
    ]);
  });

  test("is a form, by its encoding", async () => {
    const encoding = { ids: { explode: false }, meta: { style: "deepObject", explode: true } };
    const { run, requests } = await startApi(
      posting(bodyOf("application/x-www-form-urlencoded", object({}), { encoding })),
    );
    const body = { a: "x y&", tags: [1, 2], ids: [3, 4], meta: { b: [{ c: 5 }] }, json: { d: 6 } };
    await run("api.run", { body });
    expect([...(await formOf(requests[0]))]).toEqual([
      ["a", "x y&"],
      ["tags", "1"],
      ["tags", "2"],
      ["ids", "3,4"],
      ["meta[b][0][c]", "5"],
      ["json", '{"d":6}'],
    ]);
  });

  test("can't change the method, unless the document has a field for that", async () => {
    const form = (fields) => posting(bodyOf("application/x-www-form-urlencoded", object(fields)));
    const args = { body: { _method: "PUT" } };
    const open = await startApi(form({ note: text }));
    expect((await open.run("api.run", args)).code).toBe("invalid_arguments");
    expect(open.requests).toEqual([]);

    const declared = await startApi(form({ _method: { enum: ["PUT"] } }));
    await declared.run("api.run", args);
    expect(declared.requests.map(({ text }) => text)).toEqual(["_method=PUT"]);
  });

  test("uploads attachments beside its fields", async () => {
    const schema = object({
      cover: { anyOf: [ref("File"), { type: "null" }] },
      pages: { type: "array", items: { type: "string", contentMediaType: "text/csv" } },
      note: text,
    });
    const { run, requests, declarationOf } = await startApi(
      posting(bodyOf("multipart/form-data", schema), { components: { schemas: { File: binary } } }),
    );
    expect(JSON.stringify(declarationOf("api.run"))).toContain("The id of an attached file");
    await run("api.run", (a, b) => ({ body: { cover: a, pages: [a, b], note: a } }), [
      file(),
      file("b.csv"),
    ]);
    const form = await formOf(requests[0]);
    const files = [form.get("cover"), ...form.getAll("pages")];
    expect(await Promise.all(files.map(async (one) => [one.name, await one.text()]))).toEqual([
      ["a.csv", "in a.csv"],
      ["a.csv", "in a.csv"],
      ["b.csv", "in b.csv"],
    ]);
    expect(typeof form.get("note")).toBe("string");
  });

  test("is multipart only when it has a file, where JSON is offered too", async () => {
    const content = {
      "application/json": { schema: object({ note: text }) },
      "multipart/form-data": { schema: object({ note: text, "files[0]": binary }) },
    };
    const { run, requests } = await startApi(posting({ content }));
    await run("api.run", { body: { note: "a" } });
    await run("api.run", (id) => ({ body: { note: "b", "files[0]": id } }), [file()]);
    expect(requests[0].text).toBe('{"note":"a"}');
    expect(await (await formOf(requests[1])).get("files[0]").text()).toBe("in a.csv");
  });

  test("is a whole attachment, and nothing is sent without it", async () => {
    const { run, requests } = await startApi(posting(bodyOf("application/octet-stream", binary)));
    expect(effectOf(await run("api.run", { body: "no-such-file" }))).toBe("not-done");
    await run("api.run", (id) => ({ body: id }), [file()]);
    expect(requests.map(({ headers, text }) => [headers["content-type"], text])).toEqual([
      ["application/octet-stream", "in a.csv"],
    ]);
  });

  test("is text for XML", async () => {
    const { run, requests } = await startApi(
      posting(bodyOf("application/xml", object({ a: text }))),
    );
    await run("api.run", { body: "<a>1</a>" });
    expect(requests[0]).toMatchObject({
      text: "<a>1</a>",
      headers: { "content-type": "application/xml" },
    });
  });
});

test("a 64-bit id keeps its digits from a response to the next request", async () => {
  const id = "9007199254740993";
  const int64 = { type: "integer", format: "int64" };
  const { run, requests } = await startApi(
    one("put", "/a/{id}", {
      parameters: [{ name: "id", in: "path", schema: int64 }],
      requestBody: bodyOf("application/json", object({ ids: { items: int64 }, code: text })),
    }),
    { answer: answerWith(200, `{"id":${id},"text":"\\"${id}","share":0.12345678901234567}`) },
  );
  const { result } = await run("api.run", { id, body: { ids: [id, 1], code: id } });
  expect(result).toEqual({ id, text: `"${id}`, share: 0.12345678901234566 });
  expect(requests[0]).toMatchObject({ url: `/a/${id}`, text: `{"ids":[${id},1],"code":"${id}"}` });
  expect((await run("api.run", { id: "12", body: {} })).code).toBe("invalid_arguments");
});

describe("a response", () => {
  const answering = (answer, method = "get", options) =>
    startApi(one(method, "/report"), { answer, ...options });
  const encoded = (hex, type) => answerWith(200, Buffer.from(hex, "hex"), { "content-type": type });

  test.each([
    ["with no content", answerWith(204), { status: 204 }],
    ["of text", answerWith(200, "12", { "content-type": "text/plain" }), "12"],
    ["of JSON after a byte order mark", answerWith(200, "\uFEFF[1]"), [1]],
    ["in Latin-1", encoded("4dfc", "text/csv; charset=windows-1252"), "Mü"],
    ["in Shift JIS", encoded("2289f096f122", 'application/json;charset="Shift_JIS"'), "解約"],
    ["in an encoding with no such name", encoded("c3bc", "text/plain; charset=utf8mb4"), "ü"],
    ["of broken JSON", answerWith(201, "{"), "{"],
  ])("%s is a result", async (_, answer, result) => {
    const { run } = await answering(answer);
    expect(await run("api.run")).toMatchObject({ status: "success", result });
  });

  test.each([
    ["application/pdf", "inline", "report"],
    ["text/csv", 'attachment; filename="a b.csv"', "a b.csv"],
    [
      "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
      "attachment; filename*=UTF-8''%C3%A9+.xlsx",
      "é+.xlsx",
    ],
  ])("of %s is a file", async (type, disposition, name) => {
    const bytes = Buffer.from([0xff, 0, 0xfe]);
    const headers = { "content-type": type, "content-disposition": disposition };
    const { registry } = await answering(answerWith(200, bytes, headers));
    const file = await registry.execute("api.run");
    expect([file.name, file.type, Buffer.from(await file.arrayBuffer())]).toEqual([
      name,
      type,
      bytes,
    ]);
  });

  const page = "<html><title>Bad gateway</title><style>p {}</style>";

  test.each([
    [403, { detail: "Only for admins" }, "Only for admins", "not-done"],
    [422, { email: "is taken" }, '{"email":"is taken"}', "not-done"],
    [409, { message: "Sold", left: 0 }, '{"message":"Sold","left":0}', "not-done"],
    [408, { error: "Too slow" }, "Too slow", "possibly-done"],
    [502, page, "Bad gateway", "possibly-done"],
  ])("of %i to a write is an error with its reason", async (status, body, reason, effect) => {
    const headers = body === page ? { "content-type": "text/html" } : undefined;
    const { run } = await answering(answerWith(status, body, headers), "post");
    const call = await run("api.run");
    expect([call.status, effectOf(call)]).toEqual(["error", effect]);
    expect(call.error).toBe(
      `The request failed with status ${status} ${STATUS_CODES[status]}: ${reason}`,
    );
  });

  test("of 404 after a redirect doesn't say that the write was refused", async () => {
    const { run } = await answering(redirectTo("/b", 303, answerWith(404)), "post");
    expect(effectOf(await run("api.run"))).toBe("possibly-done");
  });

  test("that streams events for ever isn't waited for", async () => {
    const { run } = await answering((_, response) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n"),
    );
    expect((await run("api.run")).error).toContain("live stream");
  });

  test.each([
    ["get", "error", "not-done"],
    ["post", "unknown", "possibly-done"],
  ])("that is lost makes a %s %s", async (method, status, effect) => {
    const { run, requests } = await answering((request) => request.socket.destroy(), method);
    const call = await run("api.run");
    expect([call.status, effectOf(call), requests.length]).toEqual([status, effect, 1]);
  });

  test("isn't waited for after a stop", async () => {
    let isClosed = false;
    const { run, client, requests } = await answering((_, response) =>
      response.on("close", () => {
        isClosed = true;
      }),
    );
    const running = run("api.run");
    await expect.poll(() => requests).toHaveLength(1);
    await client.stop();
    expect((await running).status).toBe("cancelled");
    await expect.poll(() => isClosed).toBe(true);
  });

  const redirectTo = (location, status, then) => (request, response) =>
    request.url === "/report"
      ? response.writeHead(status, { location }).end()
      : then(request, response);

  test.each([
    [307, "POST"],
    [303, "GET"],
  ])("%s is followed within the origin", async (status, method) => {
    const { run, requests } = await answering(
      redirectTo("/b", status, answerWith(200, [1])),
      "post",
    );
    expect((await run("api.run")).result).toEqual([1]);
    expect(requests[1]).toMatchObject({ url: "/b", method });
  });

  test("isn't followed to another origin", async () => {
    const other = await serveApi();
    const { run } = await answering(redirectTo(other.url, 302), "get", {
      headers: { "x-key": "k" },
    });
    expect((await run("api.run")).error).toContain("another origin");
    expect(other.requests).toEqual([]);
  });

  test("that leads to a sign-in page is no success", async () => {
    const page = answerWith(200, "<h1>Sign in</h1>", { "content-type": "text/html" });
    const { run } = await answering(redirectTo("/login", 302, page), "post");
    const { status, error } = await run("api.run");
    expect([status, error]).toEqual(["unknown", expect.stringContaining("/login")]);
  });
});
