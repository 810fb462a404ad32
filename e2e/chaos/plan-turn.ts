import { askingKinds } from "./asking.js";
import { withFiles } from "./uploads.js";

/**
 * A turn as the model will play it, sent as the user's message. Every call has a `key` of its own,
 * by which its runs are counted.
 */
export function planTurn(name: string, random) {
  let count = 0;
  const work = () => ({ key: `${name}.${count++}`, ms: random.pick([0, 0, 20, 120]) });
  const kinds = {
    work: () => ({ name: "work", arguments: work() }),
    gated: () => ({ name: "gated", arguments: work() }),
    onServer: () => ({ name: "onServer", arguments: work() }),
    leave: () => ({ name: "leave", arguments: { ...work(), to: random.pick(["/a", "/b"]) } }),
    ...askingKinds(work),
    script() {
      const inner = [work(), work()];
      const code = inner.map((args) => `await rtcAgent.work(${JSON.stringify(args)});`).join("");
      return { name: "script", arguments: { code }, inner };
    },
  };
  const mix =
    "work work work work work gated gated onServer onServer leave leave question question edited editedOnServer script".split(
      " ",
    );
  const some = (most, make) => Array.from({ length: 1 + random.below(most) }, make);
  const words = () => some(6, () => `word${count++} `);
  const steps = some(2, () => ({ text: words(), calls: some(3, () => kinds[random.pick(mix)]()) }));
  return withFiles({ name, steps: [...steps, { text: words(), calls: [] }] });
}

export const answerOf = ({ steps }) => steps.map(({ text }) => text.join("")).join("\n\n");
