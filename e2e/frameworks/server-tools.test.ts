// A server tool as each kind of page sees it: its card, its events and who it waits for.
import { describe, expect, test } from "vitest";
import { deferred } from "../client/scene.js";
import { plan, stage } from "./stage.js";

const SHARED = `
  const label = ({ status, result }) => \`\${status} \${result ?? ""}\`.trim();
  function expose(client) {
    for (const event of ["function:invoke", "function:result"])
      client.on(event, () => (sessionStorage.events = (sessionStorage.events ?? "") + event + " "));
    window.client = client;
  }`;

const apps = {
  "The element": (url) => ({
    html: `<rtc-agent inline server-url="${url}"></rtc-agent>`,
    script: `
      import "pagehand/element";
      ${SHARED}
      const { client } = document.querySelector("rtc-agent");
      client.registerRenderer("stock", (call) =>
        Object.assign(document.createElement("p"), { className: "tile", textContent: label(call) }),
      );
      window.setPolicy = (policy) => client.setApprovalPolicy(policy);
      expose(client);`,
  }),
  React: (url) => ({
    html: `<div id="app"></div>`,
    script: `
      import { AgentChat, AgentProvider, useAgentClient, useAgentRenderer } from "pagehand/react";
      import { createElement as h, useEffect } from "react";
      import { flushSync } from "react-dom";
      import { createRoot } from "react-dom/client";
      ${SHARED}
      function Chat() {
        const client = useAgentClient();
        useAgentRenderer("stock", (call) => h("p", { className: "tile" }, label(call)));
        useEffect(() => expose(client), [client]);
        return h(AgentChat, { inline: true });
      }
      const root = createRoot(document.querySelector("#app"));
      window.setPolicy = (approvalPolicy) =>
        flushSync(() => root.render(h(AgentProvider, { baseUrl: "${url}", approvalPolicy }, h(Chat))));
      setPolicy(undefined);`,
  }),
  Vue: (url) => ({
    html: `<script>__VUE_OPTIONS_API__ = __VUE_PROD_DEVTOOLS__ = __VUE_PROD_HYDRATION_MISMATCH_DETAILS__ = false</script><div id="app"></div>`,
    script: `
      import { AgentChat, AgentProvider, useAgentClient, useAgentRenderer } from "pagehand/vue";
      import { createApp, h } from "vue";
      ${SHARED}
      function setup() {
        useAgentRenderer("stock", (call) => h("p", { class: "tile" }, label(call)));
        window.setPolicy = (policy) => client.setApprovalPolicy(policy);
        expose(useAgentClient());
        return () => h(AgentChat, { inline: true });
      }
      createApp({ setup }).use(AgentProvider, { baseUrl: "${url}" }).mount("#app");`,
  }),
};

let counted = deferred();
const tools = [
  { name: "stock", description: "Counts the stock", handler: () => counted.promise },
  { name: "order", description: "Orders more", handler: () => "ordered" },
];
const { open, model } = stage(
  (url) => Object.fromEntries(Object.values(apps).map((app, index) => [`/${index}`, app(url)])),
  { tools },
);
const send = (page, ...steps) =>
  page.evaluate((message) => void window.client.sendMessage(message), plan(...steps));

describe.each(Object.keys(apps).map((name, index) => [name, `/${index}`]))("%s", (_name, path) => {
  test("draws the card, and hears each event once through reloads", async () => {
    counted = deferred();
    const { page } = await open(path);
    const tile = (text) => page.locator(".tile", { hasText: text }).waitFor();
    await send(page, [["order"]], [["stock"]]);
    await tile("running");
    await page.reload();
    await tile("running");
    counted.resolve(3);
    await tile("success 3");
    await page.getByText("Finished:").first().waitFor();
    await page.reload();
    await tile("success 3");
    expect(await page.evaluate(() => sessionStorage.events)).toBe(
      "function:invoke function:result ".repeat(2),
    );
  });

  test("is asked while it has a policy, and without one the turn outlives the tab", async () => {
    counted = deferred();
    const { page } = await open(path);
    await page.evaluate(() => window.setPolicy(() => true));
    await send(page, [["order"]]);
    await page.waitForFunction(() => window.client.getSnapshot().approvals.length === 1);
    await page.evaluate(() => window.client.stop());

    await page.evaluate(() => window.setPolicy(undefined));
    await send(page, [["stock"]], [["order"]]);
    await page.locator(".tile", { hasText: "running" }).waitFor();
    await page.close();
    counted.resolve(3);
    await expect.poll(() => model.requests.at(-1).results[0]?.result).toBe("ordered");
  });
});
