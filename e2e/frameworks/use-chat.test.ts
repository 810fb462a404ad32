import { AgentProvider, useChat } from "pagehand/vue";
import { expect, test } from "vitest";
import { createSSRApp, isRef } from "vue";
import { renderToString } from "vue/server-renderer";
import { startScene } from "../client/scene.js";

test("in Vue, useChat has a ref for every field of the snapshot", async () => {
  const { client } = startScene([]);
  let chat = {};
  function setup() {
    chat = useChat();
    return () => null;
  }
  await renderToString(createSSRApp({ setup }).use(AgentProvider, { client }));
  const refs = Object.keys(chat).filter((name) => isRef(chat[name]));
  expect(refs.sort()).toEqual(Object.keys(client.getSnapshot()).sort());
});
