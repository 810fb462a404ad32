// What the chat needs only once somebody uses it.
import type { Chat, ChatHost } from "../chat.js";
import { FocusKeeper } from "./focus-keeper.js";
import { FocusTraps } from "./focus-traps.js";
import { returnRefusedMessages } from "./refused-messages.js";
import { ignoreSecondPresses } from "./second-presses.js";

export function watchInteraction(host: ChatHost, chat: () => Chat): FocusKeeper {
  ignoreSecondPresses(host.renderRoot as ShadowRoot);
  new FocusTraps(host);
  host.addController({
    hostUpdate() {
      // An element that another has replaced no longer speaks for its chat.
      if (chat().host === host) returnRefusedMessages(chat());
    },
  });
  host.requestUpdate();
  return new FocusKeeper(host, chat);
}
