import type { Agent, Solver } from "../agent.js";
import { after, groups, type Line, ordinal, pick, quoted } from "../reading.js";
import { pickDate } from "./widgets.js";

const hinted = (hint: string) => (line: Line) =>
  line.states.hint?.split(" ").includes(hint) ?? false;

const handleEmail: Solver = async (agent, task) => {
  const [sender] = groups(task, /email by (\S+)/);
  const lines = await agent.read();
  const isSender = ({ value }: Line) => value === sender;
  if (task.includes(" icon ")) {
    return agent.click(pick(after(lines, isSender), hinted(groups(task, /the (\w+) icon/)[0])));
  }
  await agent.click(lines[lines.findIndex(isSender) - 1]);
  const isReply = task.includes("reply");
  await agent.click(isReply ? "Reply" : "Forward");
  if (isReply) await agent.fill(hinted("reply-text"), quoted(task)[0]);
  else await agent.fill(/- textbox/, groups(task, /email to (\S+)\.$/)[0]);
  await agent.click(/hint="send-/);
};

/** For each post of the user, the lines from there on. */
async function postsOf(agent: Agent, task: string): Promise<Line[][]> {
  const [user] = groups(task, /(@\w+)/);
  const lines = (await agent.read()).slice(1);
  return lines.flatMap(({ value }, index) =>
    value.split(" ").includes(user) ? [lines.slice(index)] : [],
  );
}

const markPosts: Solver = async (agent, task) => {
  const count = Number(/on (\d+) post/.exec(task)?.[1] ?? Infinity);
  for (const post of (await postsOf(agent, task)).slice(0, count)) {
    await agent.click(pick(post, hinted(quoted(task)[0].toLowerCase())));
  }
  await agent.submit();
};

async function bookBest(agent: Agent, task: string) {
  await agent.find(/button "Book/);
  const lines = await agent.read();
  const durations = lines.flatMap(({ value }) => {
    const [, hours, minutes] = /(\d+)h (\d+)m/.exec(value) ?? [];
    return hours ? Number(hours) * 60 + Number(minutes) : [];
  });
  const buttons = lines.filter(({ role, name }) => role === "button" && name.startsWith("Book"));
  const prices = buttons.map(({ name }) => Number(groups(name, /\$(\d+)/)[0]));
  const values = /shortest|longest/.test(task) ? durations : prices;
  const best = /shortest|cheapest/.test(task) ? Math.min(...values) : Math.max(...values);
  await agent.click(buttons[values.indexOf(best)]);
}

const bookFlight: Solver = async (agent, task) => {
  const places = groups(task, /from: (.*) to: (.*) on \d/);
  for (const [index, place] of places.entries()) {
    await agent.fill(["From:", "To:"][index], place);
    const text = /^[A-Z]{3}$/.test(place) ? `(${place})` : place;
    await agent.click(({ name }) => name.includes(text));
  }
  await pickDate(agent, task);
  await agent.click("Search");
  await bookBest(agent, task);
};

export const APPS: Record<string, Solver> = {
  "email-inbox": handleEmail,
  "email-inbox-delete": handleEmail,
  "email-inbox-forward": handleEmail,
  "email-inbox-important": handleEmail,
  "email-inbox-noscroll": handleEmail,
  "email-inbox-reply": handleEmail,
  "email-inbox-star-reply": handleEmail,
  "social-media-all": markPosts,
  "social-media-some": markPosts,
  "buy-ticket": bookBest,
  "book-flight": bookFlight,
  "book-flight-nodelay": bookFlight,

  async "social-media"(agent, task) {
    const [button] = quoted(task);
    const [post] = await postsOf(agent, task);
    if (/Reply|Retweet|Like/.test(button))
      return agent.click(pick(post, hinted(button.toLowerCase())));
    await agent.click(pick(post, hinted("more")));
    await agent.click(({ name }) => name.startsWith(button));
  },

  async "search-engine"(agent, task) {
    await agent.fill(/- textbox/, quoted(task)[0]);
    await agent.click("Search");
    const index = ordinal(task);
    if (index >= 3) await agent.click(String(Math.floor(index / 3) + 1));
    await agent.click((await agent.all(/- link/))[index % 3]);
  },

  async "phone-book"(agent, task) {
    const [name, detail] = groups(task, /Find (\S+) .* their (\w+)/);
    while ((await agent.find(/- heading/)).name !== name) await agent.click(">");
    const isLabel = ({ value }: Line) => value.toLowerCase() === `${detail}:`;
    await agent.click(after(await agent.read(), isLabel)[0]);
  },

  async "order-food"(agent, task) {
    const lines = await agent.read();
    const [, count, kind] = /Order (\d+) items that are (.*)/.exec(task) ?? [];
    const wanted = kind
      ? Array(Number(count)).fill(({ role, name }: Line) => role === "img" && name === kind)
      : groups(task, /item: (.*)/)[0]
          .split(", ")
          .map(
            (dish) =>
              ({ value }: Line) =>
                value === dish,
          );
    for (const isDish of wanted) await agent.click(pick(after(lines, isDish), "+"));
    await agent.click(/- button "Order/);
  },
};
