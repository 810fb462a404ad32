import { cardsOf, startScene } from "./scene.js";

/**
 * `startScene`, with a `ship` function that has an undo. `undone` has what each undo was given,
 * on whichever device it ran.
 */
export function startUndoScene(steps, { client = {}, ...server } = {}) {
  const scene = startScene(steps, { client: { scripts: true, ...client }, ...server });
  const undone = [];

  function defineShip({ undo = () => {}, handler, ...definition } = {}, on = scene.client) {
    return on.registerFunction("ship", handler ?? (({ id }) => ({ label: `L${id}` })), {
      description: "Ships an order",
      ...definition,
      undo(call, context) {
        undone.push(call);
        return undo(call, context);
      },
    });
  }

  return {
    ...scene,
    undone,
    defineShip,
    undoneIds: () => undone.map(({ params }) => params.id),
    /** Plays the first turn, and resolves with the id of its first call. */
    async play() {
      await scene.client.sendMessage("Go");
      return cardsOf(scene.client)[0].invocationId;
    },
    /** Sends another message, and resolves with what the model got beside it. */
    async told() {
      await scene.client.sendMessage("And now?");
      return scene.model.requests.at(-1).messages.at(-1).context;
    },
  };
}

export const undoShown = (client) => cardsOf(client)[0].undo;
export const never = () => new Promise(() => {});
