import { expect, test } from "vitest";
import { startAgent } from "./agents.js";

const allowedOrigins = [
  "HTTPS://*.Example.com:443/",
  "http://*.localhost:3000",
  "https://*.bücher.de",
];

function preflight(origin) {
  const init = { method: "OPTIONS", headers: { origin } };
  return startAgent({ allowedOrigins }).fetch(new Request("http://localhost/chat/v1/turn", init));
}

test.each([
  "https://acme.example.com",
  "https://eu.acme-1.example.com",
  "http://acme.localhost:3000",
  "https://shop.xn--bcher-kva.de",
])("a pattern admits %s, with cookies", async (origin) => {
  const { headers } = await preflight(origin);
  expect(headers.get("access-control-allow-origin")).toBe(origin);
  expect(headers.get("access-control-allow-credentials")).toBe("true");
});

test.each([
  "https://example.com",
  "https://.example.com",
  "https://*.example.com",
  "https://notexample.com",
  "https://acme.example.com.other.test",
  "https://other.test/.example.com",
  "https://acme.example.com:8443",
  "http://acme.example.com",
  "http://acme.localhost:3001",
  "null",
  "*",
])("a pattern refuses %s", async (origin) => {
  expect((await preflight(origin)).status).toBe(403);
});

test.each([
  "https://*",
  "https://*.com",
  "https://*.com.",
  "*.example.com",
  "https://*example.com",
  "https://app.*.example.com",
  "https://*.*.example.com",
  "https://*.x@a.example.com",
  "https://example.com:*",
])("%s is refused as an option", (pattern) => {
  expect(() => startAgent({ allowedOrigins: [pattern] })).toThrow("https://*.example.com");
});
