import type { Solver } from "../agent.js";
import { after, groups, type Line, ordinal, pick, quoted } from "../reading.js";

const clickQuoted: Solver = (agent, task) => agent.click(quoted(task)[0]);
const clickNamedButton: Solver = (agent, task) => agent.click(groups(task, /button (\w+)/)[0]);

const checkListed: Solver = async (agent, task) => {
  const names = groups(task, /Select (.*) and click/)[0].split(", ");
  for (const box of await agent.all(/- (?:checkbox|radio)/)) {
    if (names.includes(box.name)) await agent.act("check", box);
    else if (box.role === "checkbox") await agent.act("uncheck", box);
  }
  await agent.submit();
};

const expandAndSubmit: Solver = async (agent) => {
  await agent.click(/tab "Section/);
  await agent.submit();
};

const findLinkInTabs: Solver = async (agent, task) => {
  const isLink = (line: Line) => line.name === quoted(task)[0] && "clickable" in line.states;
  for (const tab of [undefined, ...(await agent.all(/- tab .*expanded=false/))]) {
    if (tab) await agent.click(tab);
    const [link] = await agent.all(isLink);
    if (link) return agent.click(link);
  }
};

const focusField: Solver = async (agent, task) => {
  const fields = await agent.all(/- textbox/);
  await agent.click(fields[fields.length > 1 ? ordinal(task) : 0]);
};

export const CLICKING: Record<string, Solver> = {
  "click-test": (agent) => agent.click(/- button/),
  "click-test-2": clickNamedButton,
  "click-test-transfer": clickNamedButton,
  "click-button": clickQuoted,
  "click-link": clickQuoted,
  "unicode-test": clickQuoted,
  "click-checkboxes": checkListed,
  "click-checkboxes-large": checkListed,
  "click-checkboxes-transfer": checkListed,
  "click-option": checkListed,
  "click-collapsible": expandAndSubmit,
  "click-collapsible-nodelay": expandAndSubmit,
  "click-collapsible-2": findLinkInTabs,
  "click-collapsible-2-nodelay": findLinkInTabs,
  "click-tab": (agent, task) => agent.click(groups(task, /(Tab #\d)/)[0]),
  "click-tab-2": findLinkInTabs,
  "click-tab-2-easy": findLinkInTabs,
  "click-tab-2-medium": findLinkInTabs,
  "click-tab-2-hard": findLinkInTabs,
  "click-dialog": (agent) => agent.click("Close"),
  "click-dialog-2": (agent, task) => agent.click(quoted(task)[0].replace(/^x$/, "Close")),
  "focus-text": focusField,
  "focus-text-2": focusField,

  async "click-button-sequence"(agent) {
    await agent.click("ONE");
    await agent.click("TWO");
  },

  async "click-widget"(agent, task) {
    const [kind] = quoted(task);
    if (!kind.startsWith("text")) return agent.click((line) => line.role === kind);
    const isWanted = (line: Line) => "multiline" in line.states === (kind === "textarea");
    return agent.click((line) => line.role === "textbox" && isWanted(line));
  },

  async "navigate-tree"(agent, task) {
    const [name] = quoted(task);
    while ((await agent.all(name)).length === 0) await agent.click(/expandable-hitarea/);
    await agent.click(name);
  },

  async "find-greatest"(agent) {
    const cards = await agent.all(/\[clickable\]/);
    const numbers = [];
    for (const card of cards) {
      await agent.click(card);
      numbers.push(Number((await agent.find(/generic "\d+"/)).name));
    }
    const best = numbers.indexOf(Math.max(...numbers));
    if (best !== cards.length - 1) await agent.click((await agent.all(/\[clickable\]/))[best]);
    await agent.submit();
  },

  async "odd-or-even"(agent) {
    const lines = await agent.read();
    for (const [index, line] of lines.entries()) {
      if (line.name !== "Odd") continue;
      await agent.click(Number(lines[index + 1].value) % 2 === 0 ? lines[index + 2] : line);
    }
    await agent.submit();
  },

  async "generate-number"(agent, task) {
    const limit = Number(/\d+/.exec(task)?.[0]);
    const fits = (number: number) => {
      if (task.includes("less")) return number < limit;
      if (task.includes("greater")) return number > limit;
      return number % 2 === (task.includes("odd") ? 1 : 0);
    };
    do await agent.click("Generate");
    while (!fits(Number(pick(after(await agent.read(), /Generate a/), /- text/).value)));
    await agent.submit();
  },
};
