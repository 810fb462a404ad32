import { AgentError } from "../../protocol/errors.js";
import { sha256 } from "./hash.js";
import type { Usage } from "./model.js";
import type { EngineOptions } from "./services.js";
import type { Caller, Turn } from "./turn.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

interface Quota {
  /** Ends in whom it counts for, so that deleting an owner finds their counters. */
  key: string;
  /** 0 is no limit. */
  limit: number;
  period: number;
  amount: number;
  code: string;
  message: string;
}

/** Whose daily tokens a caller spends. A visitor can make a new secret at will, but not an address. */
export function accountOf(caller: Caller): string {
  return caller.user || !caller.address ? caller.owner : addressKey(caller);
}

function addressKey({ address = "unknown" }: Caller): string {
  return sha256(`address:${address}`).slice(0, 32);
}

/** Rate limits and token budgets, counted in the database so that they hold across servers. */
export class Quotas {
  readonly #options: EngineOptions;

  constructor(options: EngineOptions) {
    this.#options = options;
  }

  admitTurn(caller: Caller): Promise<void> {
    const { turnsPerMinute, turnsPerMinutePerAddress } = this.#options.limits;
    const message = "You're sending messages too quickly. Please wait a moment.";
    return this.#enforce([
      ...this.#budgets(accountOf(caller), 0),
      ...this.#rates("turns", caller, turnsPerMinute, turnsPerMinutePerAddress, message),
    ]);
  }

  admitCatalog(caller: Caller): Promise<void> {
    const limit = this.#options.limits.catalogsPerMinute;
    const message = "This page changes its functions too often. Please wait a moment.";
    return this.#enforce(this.#rates("catalogs", caller, limit, limit, message));
  }

  /** Never rejects: an answer that was paid for isn't thrown away over its bookkeeping. */
  async charge({ account }: Turn, { inputTokens, outputTokens }: Usage): Promise<void> {
    await this.#count(this.#budgets(account, Math.ceil(inputTokens + outputTokens))).catch(
      () => {},
    );
  }

  #budgets(account: string, amount: number): Quota[] {
    const { tokensPerDay, tokensPerDayPerUser } = this.#options.limits;
    const common = { period: DAY, amount, code: "daily_budget" };
    return [
      {
        ...common,
        key: "tokens:all",
        limit: tokensPerDay,
        message: "The assistant has reached its limit for today. Please come back tomorrow.",
      },
      {
        ...common,
        key: `tokens:${account}`,
        limit: tokensPerDayPerUser,
        message: "You've reached your limit for today. Please come back tomorrow.",
      },
    ];
  }

  #rates(
    what: string,
    caller: Caller,
    perUser: number,
    perAddress: number,
    message: string,
  ): Quota[] {
    const common = { period: MINUTE, amount: 1, code: "rate_limited", message };
    // Where the host gives no address, anonymous visitors share one count and signed-in users skip it.
    const byAddress = caller.address || !caller.user ? perAddress : 0;
    return [
      { ...common, key: `${what}:${caller.owner}`, limit: perUser },
      { ...common, key: `${what}:${addressKey(caller)}`, limit: byAddress },
    ];
  }

  async #enforce(quotas: Quota[]): Promise<void> {
    const totals = await this.#count(quotas);
    // A budget is only looked at here, and one that is exactly spent admits nothing more.
    const over = quotas.find(
      ({ key, limit, amount }) => limit && (totals.get(key) ?? 0) - amount >= limit,
    );
    if (!over) return;
    const { code, message, period } = over;
    const retryAfter = Math.ceil((period - (Date.now() % period)) / 1000);
    throw new AgentError({ type: "rate_limit_error", code, message, statusCode: 429, retryAfter });
  }

  async #count(quotas: Quota[]): Promise<Map<string, number>> {
    const now = Date.now();
    const counters = quotas
      .filter(({ limit }) => limit > 0)
      .map(({ key, amount, period }) => ({
        key,
        amount,
        expiresAt: now - (now % period) + period,
      }));
    return counters.length > 0 ? this.#options.store.count(counters) : new Map();
  }
}
