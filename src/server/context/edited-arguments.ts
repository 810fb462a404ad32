import { isObject, type Json } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import { canonical } from "../../schema/find-problems.js";

const VALUE_CHARACTERS = 4_000;
const NOTE_CHARACTERS = 12_000;

/** Tells the model how the arguments that ran differ from those that it proposed, if they do. */
export function describeEdit(
  proposed: Json | undefined,
  ran: Json | undefined,
): string | undefined {
  if (proposed === undefined || ran === undefined) return undefined;
  // A script's report may have cut long arguments down to text.
  const changes =
    isObject(proposed) && isObject(ran)
      ? listChanges(new Map(Object.entries(proposed)), new Map(Object.entries(ran)))
      : [`all of them to ${quote(ran)}`];
  if (changes.length === 0) return undefined;
  const list = shorten(changes.join("; "), NOTE_CHARACTERS);
  return `Before approving, the user changed ${list}. The call used their values, which are what they want.`;
}

function listChanges(before: Map<string, Json>, after: Map<string, Json>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [from, to] = [before.get(name), after.get(name)];
    const isSame = from !== undefined && to !== undefined && canonical(from) === canonical(to);
    return isSame ? [] : `${name} from ${quote(from)} to ${quote(to)}`;
  });
}

function quote(value: Json | undefined): string {
  return value === undefined ? "unset" : shorten(JSON.stringify(value), VALUE_CHARACTERS);
}
