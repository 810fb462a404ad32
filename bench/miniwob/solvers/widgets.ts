import type { Agent, Solver } from "../agent.js";
import { after, groups, type Line, ordinal, pick, quoted } from "../reading.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Picks a date such as 04/08/2016 from a field's calendar. */
export async function pickDate(agent: Agent, task: string) {
  const [month, day] = groups(task, /(\d+)\/(\d+)\/\d+/).map(Number);
  await agent.click(/- textbox.*readonly/);
  const heading = /([A-Z][a-z]{2})[a-z]* \d{4}$/;
  const [shown] = groups((await agent.find(heading)).value, heading);
  const ahead = month - 1 - MONTHS.indexOf(shown);
  for (let step = 0; step < Math.abs(ahead); step++) await agent.click(ahead > 0 ? "Next" : "Prev");
  await agent.click(String(day));
}

const chooseDate: Solver = async (agent, task) => {
  await pickDate(agent, task);
  await agent.submit();
};

/** These sliders have no role. Their handles take keys, and their values stand after them. */
async function slide(agent: Agent, index: number, wanted: number) {
  for (;;) {
    const lines = await agent.read();
    const handle = lines.filter(({ states }) => "focusable" in states)[index];
    const gap = wanted - Number(pick(lines.slice(lines.indexOf(handle)), /- text/).value);
    if (gap === 0) return;
    const keys = Math.abs(gap) > 10 ? ["PageUp", "PageDown"] : ["ArrowRight", "ArrowLeft"];
    await agent.act("press", handle, { value: keys[gap > 0 ? 0 : 1] });
  }
}

const numbersIn = (task: string) => task.match(/-?\d+/g).map(Number);

const complete: Solver = async (agent, task) => {
  const [start, end = ""] = quoted(task);
  await agent.fill(/- textbox/, start);
  await agent.click(
    ({ name }: Line) => name.startsWith(start) && name.endsWith(end) && name !== "Tags:",
  );
  await agent.submit();
};

const selectListed: Solver = async (agent, task) => {
  const [listed] = groups(task, /Select (.*) from the/);
  const list = await agent.find(/- (?:combobox|listbox)/);
  await agent.act("select", list, {
    value: "multiple" in list.states ? listed.split(", ") : listed,
  });
  await agent.submit();
};

const ICONS = {
  disk: "Save",
  "seek-start": "Prev",
  stop: "Stop",
  play: "Play",
  "seek-end": "Next",
  zoomin: "Zoom In",
  zoomout: "Zoom Out",
};

export const WIDGETS: Record<string, Solver> = {
  "choose-list": selectListed,
  "click-scroll-list": selectListed,
  "choose-date": chooseDate,
  "choose-date-easy": chooseDate,
  "choose-date-medium": chooseDate,
  "choose-date-nodelay": chooseDate,
  "use-autocomplete": complete,
  "use-autocomplete-nodelay": complete,

  async "click-menu"(agent, task) {
    const path = groups(task, /Select (.*)/)[0].split(">");
    for (const name of path.slice(0, -1)) await agent.act("hover", name);
    await agent.click(path.at(-1));
  },

  async "click-menu-2"(agent, task) {
    let [, name] = quoted(task);
    if (!name) {
      const icon = pick(await agent.read({ query: "ui-icon" }), /ui-icon-/);
      name = ICONS[groups(icon.states.hint, /ui-icon-(\S+)/)[0]];
    }
    await agent.click("Menu");
    if ((await agent.all(name)).length === 0) await agent.act("hover", "Playback");
    await agent.click(name);
  },

  async "use-slider"(agent, task) {
    await slide(agent, 0, numbersIn(task)[0]);
    await agent.submit();
  },

  async "use-slider-2"(agent, task) {
    for (const [index, number] of numbersIn(task).entries()) await slide(agent, index, number);
    await agent.submit();
  },

  async "use-spinner"(agent, task) {
    const [wanted] = numbersIn(task);
    const value = wanted > 0 ? "ArrowUp" : "ArrowDown";
    for (let step = 0; step < Math.abs(wanted); step++)
      await agent.act("press", /- spinbutton/, { value });
    await agent.submit();
  },

  async "form-sequence"(agent, task) {
    await slide(agent, 0, numbersIn(task)[0]);
    await agent.act("check", (await agent.all(/- checkbox/))[ordinal(task)]);
    await agent.submit();
  },

  async "form-sequence-3"(agent, task) {
    await agent.click(/selectric label/);
    await agent.click(groups(task, /Choose (.*) from/)[0]);
    await agent.click(quoted(task)[0]);
  },

  async "scroll-text-2"(agent, task) {
    await agent.act("scroll", /- textbox/, { value: groups(task, /to the (\w+)/)[0] });
    await agent.submit();
  },

  async "sign-agreement"(agent, task) {
    const [name, button = "Cancel"] = quoted(task);
    if (name) {
      await agent.act("scroll", /- textbox/, { value: "bottom" });
      await agent.fill(pick(after(await agent.read(), /- textbox/), /- textbox/), name);
    }
    await agent.click(button);
  },
};
