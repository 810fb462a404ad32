import * as reactBinding from "pagehand/react";
import * as vueBinding from "pagehand/vue";
import { createElement } from "react";
import { renderToString as renderReact } from "react-dom/server";
import { expect, test } from "vitest";
import { createSSRApp } from "vue";
import { renderToString as renderVue } from "vue/server-renderer";
import { idOf, shown, startChat } from "./start-chat.js";

/** Each renders a component that hands over what `useChat` gave it. */
const FRAMEWORKS = {
  React(client, take) {
    function Chat() {
      take(reactBinding.useChat());
      return null;
    }
    renderReact(createElement(reactBinding.AgentProvider, { client }, createElement(Chat)));
  },
  async Vue(client, take) {
    function setup() {
      take(vueBinding.useChat());
      return () => null;
    }
    await renderVue(createSSRApp({ setup }).use(vueBinding.AgentProvider, { client }));
  },
};

test.each(Object.entries(FRAMEWORKS))(
  "useChat has the message actions in %s",
  async (_, render) => {
    const { client } = startChat();
    let chat = null;
    await render(client, (given) => (chat = given));
    const { conversationId } = await chat.sendMessage("One");

    expect(await chat.regenerate()).toMatchObject({ content: "Answer 2." });
    const { id } = await chat.editMessage(idOf(client, "One"), "Two");
    await chat.sendFeedback(id, { rating: "up" });
    await chat.renameConversation(conversationId, "Numbers");
    expect(shown(client)).toEqual(["Two", "Answer 3."]);
    expect(client.getSnapshot().messages[1].feedback).toEqual({ rating: "up" });
    expect(await chat.getConversations()).toMatchObject([{ title: "Numbers" }]);
  },
);
