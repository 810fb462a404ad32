import type { Agent, Solver } from "../agent.js";
import { after, groups, ordinal, pick, quoted } from "../reading.js";

const answerQuoted: Solver = (agent, task) => agent.answer(quoted(task)[0]);

async function textAfterTask(agent: Agent): Promise<string> {
  return (await agent.read())[1].value;
}

/** A long value is cut, unless its field is read alone. */
async function wholeValue(agent: Agent): Promise<string> {
  const { states } = await agent.find(/- textbox/);
  return (await agent.read({ ref: states.ref })).map(({ value }) => value).join(" ");
}

async function readTable(agent: Agent): Promise<Record<string, string>> {
  return Object.fromEntries((await agent.all(/- row/)).map(({ value }) => value.split(" | ")));
}

const copyText: Solver = async (agent, task) => {
  const fields = await agent.all(/- textbox.*multiline/);
  await agent.answer(fields[fields.length > 1 ? ordinal(task) : 0].value);
};

const logIn: Solver = async (agent, task) => {
  for (const [index, value] of quoted(task).entries()) {
    const field = (await agent.all(/- textbox/))[index];
    // A popup may open at the field's focus, and disable the form.
    await agent.click(field);
    if ((await agent.all("Cancel")).length > 0) await agent.click("Cancel");
    await agent.fill(field, value);
  }
  await agent.click(/- button/);
};

const searchMovies: Solver = async (agent, task) => {
  const [genre, director, year] = groups(task, /for (.*) movies directed by (.*) from year (\d+)/);
  const lines = (await agent.read()).slice(1);
  const labels = lines.filter(({ value }) => /genre|director|year|date/i.test(value));
  for (const [index, field] of lines.filter(({ role }) => role === "textbox").entries()) {
    const label = labels[index].value;
    if (/genre/i.test(label)) await agent.fill(field, genre);
    else await agent.fill(field, /director/i.test(label) ? director : year);
  }
  await agent.click(/"(?:Submit|Search|Go!)" /);
};

function calculate(left: number, sign: string, right: number): number {
  if (sign === "x") return left * right;
  return sign === "+" ? left + right : left - right;
}

export const TYPING: Record<string, Solver> = {
  "enter-text": answerQuoted,
  "enter-text-dynamic": answerQuoted,
  "copy-paste": copyText,
  "copy-paste-2": copyText,
  "login-user": logIn,
  "login-user-popup": logIn,
  "multi-layouts": searchMovies,
  "multi-orderings": searchMovies,

  "enter-text-2"(agent, task) {
    const [text] = quoted(task);
    return agent.answer(task.includes("upper") ? text.toUpperCase() : text.toLowerCase());
  },

  async "enter-password"(agent, task) {
    for (const field of await agent.all(/- textbox/)) await agent.fill(field, quoted(task)[0]);
    await agent.submit();
  },

  "enter-date"(agent, task) {
    const [month, day, year] = groups(task, /(\d+)\/(\d+)\/(\d+)/);
    return agent.answer(`${year}-${month}-${day}`);
  },

  "enter-time"(agent, task) {
    const [hour, minute, half] = groups(task, /(\d+):(\d+) (\w+)/);
    const hours = (Number(hour) % 12) + (half === "PM" ? 12 : 0);
    return agent.answer(`${String(hours).padStart(2, "0")}:${minute}`);
  },

  async "text-transform"(agent) {
    await agent.answer((await textAfterTask(agent)).replace(/[ |]/g, ""));
  },

  async "find-word"(agent, task) {
    const words = (await textAfterTask(agent)).split(" ");
    const word = task.includes("last word") ? words.at(-1) : words[ordinal(task)];
    await agent.answer(word.replace(/\W/g, ""));
  },

  async "scroll-text"(agent) {
    await agent.answer(groups(await wholeValue(agent), /(\w+)\W*$/)[0]);
  },

  async "simple-arithmetic"(agent) {
    const [left, sign, right] = groups(await textAfterTask(agent), /(\d+) (.) (\d+)/);
    await agent.answer(calculate(Number(left), sign, Number(right)));
  },

  async "simple-algebra"(agent) {
    const [left, sign, right, result] = groups(
      await textAfterTask(agent),
      /(\w+) (.) (\w+) = (-?\d+)/,
    );
    if (left === "x")
      return agent.answer(calculate(Number(result), sign === "+" ? "-" : "+", Number(right)));
    return agent.answer((Number(result) - Number(left)) * (sign === "+" ? 1 : -1));
  },

  async "read-table"(agent, task) {
    await agent.answer((await readTable(agent))[groups(task, /value of (.*) into/)[0]]);
  },

  async "read-table-2"(agent) {
    const table = await readTable(agent);
    const lines = await agent.read();
    for (const [index, line] of lines.entries()) {
      if (line.role === "textbox")
        await agent.fill(line, table[lines[index - 1].value.slice(0, -1)]);
    }
    await agent.submit();
  },

  async "guess-number"(agent) {
    for (let low = 0, high = 9; low <= high; ) {
      const guess = Math.floor((low + high) / 2);
      await agent.fill(/- spinbutton/, String(guess));
      await agent.submit();
      const { value } = await agent.find(/Correct|number is/);
      if (value.includes("Correct")) return;
      if (value.includes("lower")) high = guess - 1;
      else low = guess + 1;
    }
  },

  async "form-sequence-2"(agent, task) {
    const [radio, field] = task.split(" and ").map(ordinal);
    await agent.act("check", (await agent.all(/- radio/))[radio]);
    await agent.fill((await agent.all(/- textbox/))[field], quoted(task)[0]);
    await agent.submit();
  },

  async terminal(agent, task) {
    const run = async (command: string) => {
      await agent.fill(/- textbox/, command);
      await agent.act("press", /- textbox/, { value: "Enter" });
    };
    await run("ls");
    const files = pick(after(await agent.read(), /\$ ls/), /- text/).value.split(" ");
    const extension = /extension (\.\S+)/.exec(task)?.[1];
    await run(
      `rm ${files.find((file) => (extension ? file.endsWith(extension) : !file.includes(".")))}`,
    );
  },
};
