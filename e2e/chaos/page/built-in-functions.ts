// The functions whose handlers are Pagehand's: a form, an operation of an API, and page control.
// Each reports its "start" at the moment when it acts on the app.
import { fromOpenApi } from "pagehand/openapi";
import { registerForms, registerPageControl } from "pagehand/page";
import { report } from "../../reliability/support/report.js";
import { keyOf } from "./key-of.js";

const ORDER = { type: "object", properties: { key: { type: "string" }, ms: { type: "number" } } };

const API = {
  openapi: "3.1.0",
  info: { title: "Orders", version: "1" },
  paths: {
    "/orders": {
      post: {
        tags: ["orders"],
        operationId: "place",
        summary: "Places an order once",
        requestBody: { required: true, content: { "application/json": { schema: ORDER } } },
        responses: { 200: { description: "The order" } },
      },
    },
  },
};

export function addBuiltInFunctions(client) {
  registerForms(client);
  addEventListener("submit", ({ target }) => report("start", { key: target.elements.key.value }));

  function reportingFetch(url, request) {
    report("start", { key: JSON.parse(request.body).key });
    return fetch(url, request);
  }
  const loading = fromOpenApi(API, { fetch: reportingFetch });
  client.expectFunctions(loading.then((registry) => client.addRegistry(registry)));

  registerPageControl(client);
  document
    .querySelector("#counter")
    .addEventListener("click", () =>
      report("start", { key: keyOf({ functionName: "actOnPage" }) }),
    );
}
