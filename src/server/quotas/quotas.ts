import { tooMany } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import type { EngineOptions } from "../engine/services.js";
import type { Usage } from "../models/model.js";
import type { Caller, Turn } from "../turn/turn.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

const UNCOUNTED_BYTES = 2_000;

interface Quota {
  /** Ends in whom it counts for, so that deleting an owner finds their counters. */
  key: string;
  limit: number;
  period: number;
  code: string;
  message: string;
}

/** Whose budgets a caller spends. A visitor can make a new secret at will, but not an address. */
export function accountOf(caller: Caller): string {
  return caller.user || !caller.address ? caller.owner : addressKey(caller);
}

function addressKey({ address = "unknown" }: Caller): string {
  return sha256(`address:${address}`).slice(0, 32);
}

/** Rate limits and daily budgets, counted in the database so that they hold across servers. */
export class Quotas {
  readonly #options: EngineOptions;

  constructor(options: EngineOptions) {
    this.#options = options;
  }

  async admitTurn(caller: Caller): Promise<void> {
    const { turnsPerMinute, turnsPerMinutePerAddress } = this.#options.limits;
    const message = "You're sending messages too quickly. Please wait a moment.";
    await this.checkBudgets(accountOf(caller));
    await this.#admit("turns", caller, turnsPerMinute, turnsPerMinutePerAddress, message);
  }

  async admitCatalog(caller: Caller): Promise<void> {
    const limit = this.#options.limits.catalogsPerMinute;
    const message = "This page changes its functions too often. Please wait a moment.";
    await this.checkBudgets(accountOf(caller));
    await this.#admit("catalogs", caller, limit, limit, message);
  }

  /** Throws a 429 if the account's or the server's tokens or storage are spent for today. */
  async checkBudgets(account: string): Promise<void> {
    const budgets = [...this.#budgets("tokens", account), ...this.#budgets("storedBytes", account)];
    if (budgets.length === 0) return;
    const keys = budgets.map(({ key }) => key);
    const totals = await this.#options.store.readCounters(keys, Date.now());
    refuse(budgets.find(({ key, limit }) => (totals.get(key) ?? 0) >= limit));
  }

  /** Never rejects: an answer that was paid for isn't thrown away over its bookkeeping. */
  async charge({ account }: Turn, { inputTokens, outputTokens }: Usage): Promise<void> {
    const tokens = Math.ceil(inputTokens + outputTokens);
    await this.#count(this.#budgets("tokens", account), tokens).catch(() => {});
  }

  /** Never rejects either. What is small is held down by the rate limits, and costs no write here. */
  async chargeStored(account: string, json: string): Promise<void> {
    const bytes = Buffer.byteLength(json);
    if (bytes < UNCOUNTED_BYTES) return;
    await this.#count(this.#budgets("storedBytes", account), bytes).catch(() => {});
  }

  #budgets(what: "tokens" | "storedBytes", account: string): Quota[] {
    const { limits } = this.#options;
    const common = { period: DAY, code: "daily_budget" };
    return [
      {
        ...common,
        key: `${what}:all`,
        limit: limits[`${what}PerDay`],
        message: "The assistant has reached its limit for today. Please come back tomorrow.",
      },
      {
        ...common,
        key: `${what}:${account}`,
        limit: limits[`${what}PerDayPerUser`],
        message: "You've reached your limit for today. Please come back tomorrow.",
      },
    ].filter(({ limit }) => limit > 0);
  }

  async #admit(
    what: string,
    caller: Caller,
    perUser: number,
    perAddress: number,
    message: string,
  ): Promise<void> {
    // Where the host gives no address, anonymous visitors share one count and signed-in users skip it.
    const rates = [
      { key: `${what}:${caller.owner}`, limit: perUser },
      {
        key: `${what}:${addressKey(caller)}`,
        limit: caller.address || !caller.user ? perAddress : 0,
      },
    ];
    const quotas = rates
      .filter(({ limit }) => limit > 0)
      .map((rate) => ({ ...rate, period: MINUTE, code: "rate_limited", message }));
    const totals = await this.#count(quotas, 1);
    const over = quotas.find(({ key, limit }) => (totals.get(key) ?? 0) > limit);
    // A user who keeps being refused mustn't spend their neighbours' share.
    if (over) await this.#count(quotas.slice(quotas.indexOf(over) + 1), -1);
    refuse(over);
  }

  async #count(quotas: Quota[], amount: number): Promise<Map<string, number>> {
    const now = Date.now();
    const counters = quotas.map(({ key, period }) => ({
      key,
      amount,
      expiresAt: now - (now % period) + period,
    }));
    return counters.length > 0 ? this.#options.store.count(counters) : new Map();
  }
}

function refuse(quota: Quota | undefined): void {
  if (quota) throw tooMany(quota.code, quota.message, quota.period - (Date.now() % quota.period));
}
