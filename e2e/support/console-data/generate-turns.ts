import { declined, failed, type Outcome } from "../../../src/protocol/outcome.js";
import { emptyTally } from "../../../src/protocol/undo.js";
import { sha256 } from "../../../src/server/base/hash.js";
import { ownerOfUser } from "../../../src/server/http/identity.js";
import { type Call, callId, type Step, type Turn } from "../../../src/server/turn/turn.js";
import { spend } from "../../../src/server/turn/usage.js";
import { Random } from "./random.js";
import { COMPLAINTS, catalogOf, FUNCTIONS, nextErrand, type PlannedCall, TENANTS } from "./shop.js";

const DAY_MS = 86_400_000;
const TURNS_PER_USER = 12;

/** The second answers for the smallest tenant, and for the others when the first is away. */
const MODELS = ["example:large", "example:small"] as const;

export const CATALOGS = (["page", "server"] as const).map((runsOn) => {
  const document = JSON.stringify(catalogOf(runsOn));
  return { hash: sha256(document), document };
});

export interface DataOptions {
  turns: number;
  /** How far back they go. */
  days?: number;
  seed?: number;
  /** No conversation starts after this time. */
  until?: number;
}

export interface GeneratedConversation {
  /** Missing for a visitor. */
  userId?: string;
  turns: [Turn, ...Turn[]];
}

/** Exactly `turns` turns, the oldest conversation first. Use grows, and is lower at weekends. */
export function* generateConversations({
  turns,
  days = 90,
  seed = 1,
  until = Date.now() - 1_800_000,
}: DataOptions): Generator<GeneratedConversation> {
  const random = new Random(seed);
  const start = until - days * DAY_MS;
  const busyness = Array.from({ length: days }, (_, day) => {
    const isWeekend = new Date(start + (day + 0.5) * DAY_MS).getUTCDay() % 6 === 0;
    return (1 + (1.5 * day) / days) * (isWeekend ? 0.5 : 1) * (0.85 + 0.3 * random.next());
  });
  const whole = busyness.reduce((sum, share) => sum + share);

  let [made, share] = [0, 0];
  for (const [day, own] of busyness.entries()) {
    share += own;
    const [first, due] = [made, Math.round((turns * share) / whole)];
    while (made < due) {
      const at = start + (day + (made - first + random.next()) / (due - first)) * DAY_MS;
      const length = Math.min(1 + random.popular(6), due - made);
      const user = random.popular(Math.ceil(turns / TURNS_PER_USER));
      yield generateConversation(random, user, Math.floor(at), length);
      made += length;
    }
  }
}

function generateConversation(
  random: Random,
  user: number,
  at: number,
  length: number,
): GeneratedConversation {
  const userId = user % 20 === 19 ? undefined : `user-${100 + user}`;
  const owner = userId ? ownerOfUser(userId) : sha256(`visitor ${user}`);
  const tenant = userId && TENANTS[[0, 1, 0, 2, 0, 1, 3, 0, 2, 1, 4][user % 11] ?? 0];
  const shared = { conversationId: random.id(), owner, tenant };
  const turns = [generateTurn(random, { ...shared, position: 0, createdAt: at })] as [Turn];
  for (let last = turns[0]; turns.length < length; turns.push(last)) {
    const createdAt = (last.endedAt ?? at) + random.around(30_000);
    last = generateTurn(random, { ...shared, position: turns.length, follows: last.id, createdAt });
  }
  return { userId, turns };
}

type Place = Pick<
  Turn,
  "conversationId" | "owner" | "tenant" | "position" | "follows" | "createdAt"
>;

function openTurn(random: Random, place: Place, text: string): Turn {
  const [page = "", server = ""] = CATALOGS.map(({ hash }) => hash);
  const screen = {
    key: "screen",
    label: "screen (What the user is looking at)",
    value: '"orders"',
  };
  return {
    id: random.id(),
    ...place,
    account: place.owner,
    revision: 1,
    status: "DONE",
    lease: 0,
    attempt: 1,
    takeovers: 0,
    message: [{ type: "text", text }],
    preface: { now: new Date(place.createdAt).toUTCString(), context: [screen], matches: [] },
    setup: { page, server },
    page: { journal: "journal", catalog: page, context: {}, reviews: "required" },
    window: { first: 0, epoch: 0 },
    steps: [],
    usage: { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 },
    warnings: [],
  };
}

function generateTurn(random: Random, place: Place): Turn {
  const errand = nextErrand(random);
  const model = MODELS[place.tenant === TENANTS.at(-1) || random.chance(0.04) ? 1 : 0];
  let turn = openTurn(random, place, errand.message);
  let now = place.createdAt;

  function addStep(parts: Step["parts"], calls: Call[]): void {
    const inputTokens = 2_400 + 500 * place.position + random.around(300);
    const isCached = place.position + turn.steps.length > 0 || random.chance(0.6);
    const cachedInputTokens = isCached ? Math.round(inputTokens * 0.85) : 0;
    turn = spend(turn, { model, inputTokens, cachedInputTokens, outputTokens: random.around(70) });
    now += random.around(700);
    turn.steps.push({ parts, calls, prefix: "", at: now });
  }

  let { answer, dislikeRate = 0.015 } = errand;
  for (const [index, planned] of errand.calls.entries()) {
    const call = makeCall(random, planned, callId(turn.id, index), now);
    const name = call.name.replace(".", "_");
    addStep(
      [{ type: "call", id: `c0000000${index}`, name, arguments: call.arguments as never }],
      [call],
    );
    now += (call.durationMs ?? 0) + (call.wasAsked ? random.around(5_000) : 0);
    const code = call.outcome?.code;
    if (code === undefined || code === "unknown_function") continue;
    answer =
      code === "declined"
        ? "All right, I left it as it is."
        : "That didn't work. Please try again.";
    if (code !== "declined") dislikeRate = 0.2;
    break;
  }

  if (random.chance(0.025)) return { ...turn, status: "CANCELED", endedAt: now + 400 };
  if (random.chance(0.03)) {
    const code = random.pick(["model_rate_limited", "model_unavailable", "model_timeout"]);
    const message = "The model can't be reached right now. Please try again in a moment.";
    return {
      ...turn,
      status: "ERROR",
      endedAt: now + 3_000,
      error: { type: "model_error", code, message },
    };
  }
  const firstTextAt = now + random.around(450);
  now = firstTextAt;
  addStep([{ type: "text", text: answer }], []);
  if (random.chance(dislikeRate))
    turn.feedback = {
      rating: "down",
      comment: random.chance(0.5) ? random.pick(COMPLAINTS) : undefined,
    };
  else if (random.chance(0.11)) turn.feedback = { rating: "up" };
  return { ...turn, firstTextAt, endedAt: now };
}

function makeCall(random: Random, planned: PlannedCall, id: string, now: number): Call {
  const { name, arguments: args, result, makes } = planned;
  const call = { id, name, arguments: args, state: "finished" } as const;
  if (makes) {
    const calls = makes.map(({ name: functionName, arguments: given }) => ({
      functionName,
      arguments: given,
      status: "success" as const,
    }));
    const outcome: Outcome = { status: "success", result, script: { logs: [], calls } };
    return { ...call, runsOn: "page", outcome, durationMs: random.around(250 * makes.length) };
  }
  const fn = FUNCTIONS[name];
  if (!fn) {
    const unknown = failed("unknown_function", `No function "${name}" is registered on this page.`);
    return { ...call, runsOn: "server", outcome: result ? { status: "success", result } : unknown };
  }

  const known: Call = { ...call, runsOn: "page" };
  if (fn.server) Object.assign(known, { runsOn: "server", isServerTool: true });
  if (fn.field && random.chance(0.05)) {
    const error = `Invalid arguments for "${name}": ${fn.field}: is required`;
    return { ...known, outcome: failed("invalid_arguments", error) };
  }
  if (fn.requiresApproval) known.wasAsked = true;
  if (fn.requiresApproval && random.chance(0.12)) return { ...known, outcome: declined() };
  known.durationMs = random.around(fn.ms);
  if (random.chance(fn.failureRate ?? 0.004)) {
    const isSlow = random.chance(0.25);
    const outcome = isSlow
      ? failed("timeout", "The call timed out after 30 s without progress.")
      : failed("handler_error", "The service answered 502 Bad Gateway.");
    return { ...known, outcome, durationMs: isSlow ? 30_000 : known.durationMs };
  }
  known.outcome = { status: "success", result, undoKey: fn.hasUndo ? id : undefined };
  if (fn.hasUndo && random.chance(0.07)) {
    const tally = { ...emptyTally(1), undone: 1 };
    known.undo = { run: 1, token: id, sequence: 1, isRunning: false, tally, at: now + 9_000 };
  }
  return known;
}
