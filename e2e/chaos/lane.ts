import { setTimeout } from "node:timers/promises";
import { until } from "../support/until.js";
import { filesIn } from "./audit/files.js";
import { strike, strikeSeveral } from "./blows.js";
import { answerOf } from "./plan-turn.js";
import { undoLastTurn } from "./press-undo.js";

/** After this long, a turn counts as stuck. */
const TURN_MS = 120_000;

/** One user in a browser profile of their own, who plays one conversation after another. */
export class Lane {
  #stage;
  #visitorSecret = crypto.randomUUID();
  #profile;

  constructor(stage) {
    this.#stage = stage;
  }

  /**
   * Resolves with a record of each turn: its `plan`, the `views` that tabs had of the conversation
   * after it, the `stored` messages up to its own, and by id the `texts` of their files. If a turn
   * can't be played to its end, it has `brokeOff`, and the rest of the conversation is left out.
   */
  async playConversation(turns) {
    const played = [];
    try {
      this.#profile ??= await this.#openProfile();
      await until(() => this.#profile.tab.run(() => window.visit && !client.newConversation()));
      for (const { plan, random } of turns) {
        // An edit takes the last turn out of the conversation, so that is read while it is there.
        if (plan.isEdit) await this.#readStored(played.slice(-1));
        played.push({ plan, views: [] });
        await this.#playTurn(played.at(-1), random);
      }
    } catch (error) {
      if (played.length === 0) throw error;
      const state = await this.#profile.tab.run(describeTab).catch(String);
      played.at(-1).brokeOff = { error: error.stack, state };
      await this.#profile.close();
      this.#profile = undefined;
    }
    await this.#readStored(played.filter(({ stored }) => !stored));
    return played;
  }

  #openProfile() {
    const { browser, proxy, site } = this.#stage;
    const globals = { visitorSecret: this.#visitorSecret, agentUrl: proxy.url };
    return browser.openProfile(`${site.url}/a`, globals);
  }

  async #playTurn(turn, random) {
    const [stage, tab, { plan }] = [this.#stage, this.#profile.tab, turn];
    const playing = { stage, tab, copies: [], plan, random };
    stage.underWay.add(plan.name);
    try {
      turn.conversationId = await until(() => tab.run((given) => window.sendOnce(given), plan));
      // A page that goes before its browser has stored a file does lose it, and says so.
      if (plan.attachment) await until(() => tab.run(isAttachmentSafe, plan.attachment));
      await strikeSeveral(playing);
      turn.views = await untilAnswered(playing, answerOf(plan));

      if (plan.secondAnswer) {
        stage.server.giveSecondAnswer(plan.name);
        await until(() => tab.run(() => window.regenerateOnce()));
        await setTimeout(random.below(200));
        await strike(playing);
        turn.views = await untilAnswered(playing, answerOf(plan, plan.secondAnswer));
      }
      if (plan.isUndone) await undoLastTurn(playing);
      for (const copy of playing.copies) await copy.close();
    } finally {
      stage.underWay.delete(plan.name);
    }
  }

  async #readStored(turns) {
    const { conversationId } = turns[0];
    const read = (how) => this.#stage.readAs(this.#visitorSecret, how);
    // What can't be read is missing, and the audit says so.
    const stored = await read((client) => client.getMessages(conversationId)).catch(() => []);
    for (const turn of turns) {
      const isLast = turn === turns.at(-1);
      turn.stored = isLast ? stored : stored.slice(0, 2 * (turn.plan.earlier.length + 1));
      turn.texts = {};
      for (const { id } of turn.stored.slice(-2).flatMap(filesIn)) {
        const file = await read((client) => client.getAttachment(id)).catch(() => undefined);
        turn.texts[id] = await file?.text();
      }
    }
  }
}

/** Resolves with the texts that each tab shows, once it has this answer. */
function untilAnswered({ tab, copies }, answer) {
  const look = (each) => until(() => each.run(textsOnceAnswered, answer), TURN_MS, 150);
  return Promise.all([tab, ...copies].map(look));
}

// These three run in the page.

function textsOnceAnswered(answer) {
  const { status, messages } = client.getSnapshot();
  const texts = messages.map(({ content }) => content);
  return status === "idle" && texts.at(-1) === answer && texts;
}

function isAttachmentSafe(name) {
  const isSent = client.getSnapshot().messages.every(({ unsent }) => !unsent);
  return isSent || sessionStorage[`kept ${name}`];
}

function describeTab() {
  const { status, elsewhere, messages } = client.getSnapshot();
  const stored = Object.entries(sessionStorage).filter(([key]) => key.startsWith("pagehand"));
  return { href: location.href, status, elsewhere, lastMessage: messages.at(-1), stored };
}
