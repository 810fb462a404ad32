// A plan is sent as the user's message, and the scripted model plays it from there. Every call has
// a `key` of its own, such as `turn7.2`, under which all parties report what became of it.

/** What the user does besides writing, at each place in a conversation. */
const PLACES = [
  { attaches: true },
  { undoes: true },
  { attaches: true, regenerates: true },
  {},
  { editsLastMessage: true, undoes: true },
];

export const TURNS_PER_CONVERSATION = PLACES.length;

/** Each takes a function that gives the next `{ key, ms }`, where `ms` is how long the work takes. */
const CALLS = {
  plain: (next) => call("work", next()),
  approved: (next) => call("gated", next()),
  // The user takes `draft` out of the arguments as they approve.
  edited: (next) => call("gated", { ...next(), draft: true }),
  declined: (next) => call("gated", { ...next(), unwanted: true }),
  onServer: (next) => call("onServer", next()),
  editedOnServer: (next) => call("gatedOnServer", { ...next(), draft: true }),
  declinedOnServer: (next) => call("gatedOnServer", { ...next(), unwanted: true }),
  leave: (next, random) => call("leave", { ...next(), to: random.pick(["/a", "/b"]) }),
  form: (next) => call("book", next()),
  api(next) {
    const body = next();
    return { key: body.key, name: "orders.place", arguments: { body } };
  },
  question(next) {
    const { key } = next();
    return { key, name: "ask_user", arguments: { question: key } };
  },
  script: (next) => scriptCall(next().key, [next(), next()]),
};

const WEIGHTS = {
  plain: 8,
  approved: 2,
  edited: 2,
  declined: 1,
  onServer: 4,
  editedOnServer: 2,
  declinedOnServer: 1,
  leave: 3,
  form: 3,
  api: 3,
  question: 3,
  script: 3,
};

/** The share of turns in which the model reads the page and clicks on it. */
const CLICKING_SHARE = 0.25;

function call(name, args) {
  return { key: args.key, name, arguments: args };
}

/** `inner` has the arguments of each call that the script makes. */
function scriptCall(key, inner) {
  const lines = inner.map((args) => `await rtcAgent.work(${JSON.stringify(args)});`);
  return { key, name: "script", arguments: { code: [`// ${key}`, ...lines].join("\n") }, inner };
}

export function planTurn(index: number, random) {
  const name = `turn${index}`;
  let count = 0;
  const next = () => ({ key: `${name}.${count++}`, ms: random.pick([0, 0, 20, 120, 800]) });
  const some = (most, make) => Array.from({ length: 1 + random.below(most) }, make);
  const words = () => some(6, () => `word${count++} `);
  const calls = () => some(3, () => CALLS[random.pickByWeight(WEIGHTS)](next, random));
  const steps = some(2, () => ({ text: words(), calls: calls() }));

  if (random.chance(CLICKING_SHARE)) {
    if (steps.length === 1) steps.push({ text: words(), calls: [] });
    steps[0].calls.push({ key: `${name}.read`, name: "readPage", arguments: {} });
    // The model adds the arguments, since only that reading tells it the button's ref.
    steps[1].calls.unshift({ key: `${name}.click`, name: "actOnPage" });
  }

  const place = index % TURNS_PER_CONVERSATION;
  const { attaches, undoes, regenerates, editsLastMessage } = PLACES[place];
  if (attaches) steps[0].calls.unshift(call("export", { key: `${name}.export` }));
  const before = Array.from({ length: place }, (_, offset) => `turn${index - place + offset}`);
  return {
    name,
    /** The turns that come before it in its conversation. */
    earlier: editsLastMessage ? before.slice(0, -1) : before,
    steps: [...steps, { text: words(), calls: [] }],
    attachment: attaches && `${name}.txt`,
    secondAnswer: regenerates && words(),
    isEdit: editsLastMessage,
    isUndone: undoes,
  };
}

/** All that the model writes in a turn. `ending` is the text of its last step. */
export function answerOf({ steps }, ending = steps.at(-1).text) {
  const texts = [...steps.slice(0, -1).map(({ text }) => text), ending];
  return texts.map((pieces) => pieces.join("")).join("\n\n");
}
