import { tooMany } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { Usage } from "../models/model.js";
import type { Store } from "../turn/store.js";
import type { Caller, Turn } from "../turn/turn.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** Anything smaller is held down by the rate limits, and isn't worth a write to count. */
const UNCOUNTED_BYTES = 2_000;

/** Providers charge about this fraction of the price for input that they have cached. */
const CACHED_TOKEN_WEIGHT = 0.1;

const VISITOR_PREFIX = "visitor-";

const SERVER_BUDGET_SPENT =
  "The assistant has reached its limit for today. Please come back tomorrow.";
const OWN_BUDGET_SPENT = "You've reached your limit for today. Please come back tomorrow.";
const NO_ROOM_FOR_FILE =
  "This file is more than can still be stored today. Please try a smaller one.";
const TOO_QUICK = "You're sending messages too quickly. Please wait a moment.";
const BUSY = "The assistant is busy. Please wait a moment.";

/** A limit on what may be counted in each minute, or in each UTC day. */
interface Quota {
  /** The option that sets it. */
  setting: keyof Limits;
  counts: "turns" | "catalogs" | "tokens" | "storedBytes";
  /** Whom it counts for: an owner, an account, or a name for a group such as `all`. */
  subject: string;
  /** 0 turns it off. */
  limit: number;
  period: typeof MINUTE | typeof DAY;
  /** For the person who runs into it. */
  message: string;
}

export interface BudgetCounter extends Pick<Quota, "setting" | "limit"> {
  counts: "tokens" | "storedBytes";
  key: string;
  expiresAt: number;
}

interface QuotasOptions {
  store: Pick<Store, "count" | "readCounters">;
  limits: Limits;
  /** Every refusal is logged, so it should drop repeats. */
  logger: Logger;
  /** Whether limits differ by user. Use is then counted where a budget is off, since another's may be on. */
  variesByUser: boolean;
  tenant?: string;
}

/** Whose budgets a caller spends. A visitor can make a new secret at will, but not a new address. */
export function accountOf(caller: Caller): string {
  if (caller.user) return caller.owner;
  return VISITOR_PREFIX + (caller.address ? hashAddress(caller) : caller.owner);
}

/** Visitors whose address the host doesn't give are counted together. */
function hashAddress({ address = "unknown" }: Caller): string {
  return sha256(`address:${address}`).slice(0, 32);
}

/** Rate limits and daily budgets, counted in the database so that they hold across servers. */
export class Quotas {
  readonly #options: QuotasOptions;

  constructor(options: QuotasOptions) {
    this.#options = options;
  }

  /** The same counters as they apply within a tenant, or under a user's own limits. */
  for({ tenant, limits = this.#options.limits }: { tenant?: string; limits?: Limits }): Quotas {
    return new Quotas({ ...this.#options, tenant, limits });
  }

  /** Counts a turn, and throws `rate_limit_error` if the caller may not start one now. */
  async admitTurn(caller: Caller): Promise<void> {
    await this.#admit(
      caller,
      this.#rate("turns", "turnsPerMinute", caller.owner, TOO_QUICK),
      this.#rate("turns", "turnsPerMinutePerAddress", hashAddress(caller), BUSY),
    );
  }

  /** The same for the upload of a catalog. */
  async admitCatalog(caller: Caller): Promise<void> {
    await this.#admit(
      caller,
      this.#rate("catalogs", "catalogsPerMinute", caller.owner, BUSY),
      this.#rate("catalogs", "catalogsPerMinute", hashAddress(caller), BUSY),
    );
  }

  /** Throws `rate_limit_error` if the account's or the server's tokens or storage are spent for today. */
  async checkBudgets(account: string): Promise<void> {
    const budgets = [
      ...this.#budgets("tokens", account),
      ...this.#budgets("storedBytes", account),
    ].filter(isOn);
    if (budgets.length === 0) return;
    const now = Date.now();
    const keys = budgets.map((budget) => keyOf(budget, now));
    const totals = await this.#options.store.readCounters(keys, now);
    const spent = budgets.find((budget) => (totals.get(keyOf(budget, now)) ?? 0) >= budget.limit);
    if (spent) throw this.#refusal(spent, now);
  }

  /** Never rejects: an answer that was paid for isn't thrown away over its bookkeeping. */
  async charge({ account }: Turn, usage: Usage): Promise<void> {
    const cached = Math.min(usage.cachedInputTokens ?? 0, usage.inputTokens);
    const input = usage.inputTokens - cached + cached * CACHED_TOKEN_WEIGHT;
    const tokens = Math.ceil(input + usage.outputTokens);
    await this.#count(this.#budgets("tokens", account), tokens, Date.now()).catch(() => {});
  }

  /** Counts what has been stored for an account. It never rejects either. */
  async chargeStored(account: string, bytes: number): Promise<void> {
    if (bytes < UNCOUNTED_BYTES) return;
    await this.#count(this.#budgets("storedBytes", account), bytes, Date.now()).catch(() => {});
  }

  /**
   * Runs a large write if it fits in what is left of today's storage. It is counted first, so that
   * writes which come together can't all fit, and is taken back unless `write` gives true.
   */
  async storeWithinBudget(
    account: string,
    bytes: number,
    write: () => Promise<boolean>,
  ): Promise<boolean> {
    const budgets = this.#budgets("storedBytes", account);
    const now = Date.now();
    const totals = await this.#count(budgets, bytes, now);
    let written = false;
    try {
      const full = budgets
        .filter(isOn)
        .find((budget) => (totals.get(keyOf(budget, now)) ?? 0) >= budget.limit);
      if (full) throw this.#refusal({ ...full, message: NO_ROOM_FOR_FILE }, now);
      written = await write();
      return written;
    } finally {
      if (!written) await this.#count(budgets, -bytes, now).catch(() => {});
    }
  }

  /** Today's counters that an account's use goes into. By default, those of some visitor. */
  listBudgets(account = VISITOR_PREFIX): BudgetCounter[] {
    const now = Date.now();
    return (["tokens", "storedBytes"] as const).flatMap((counts) =>
      this.#budgets(counts, account).map((budget) => ({
        setting: budget.setting,
        counts,
        limit: budget.limit,
        key: keyOf(budget, now),
        expiresAt: endOf(budget, now),
      })),
    );
  }

  #rate(counts: Quota["counts"], setting: keyof Limits, subject: string, message: string): Quota {
    return {
      setting,
      counts,
      subject,
      limit: this.#options.limits[setting],
      period: MINUTE,
      message,
    };
  }

  /** The tenant's budget or else the server's, the account's own and, for a visitor, the visitors' share. */
  #budgets(counts: "tokens" | "storedBytes", account: string): Quota[] {
    const { limits, tenant, variesByUser } = this.#options;
    const budget = (
      setting: keyof Limits,
      subject: string,
      message = SERVER_BUDGET_SPENT,
    ): Quota => ({ setting, counts, subject, limit: limits[setting], period: DAY, message });
    const prefix = tenant === undefined ? "" : `tenant-${sha256(tenant).slice(0, 32)}-`;
    const shared = budget(`${counts}PerDay`, `${prefix}all`);
    const budgets = [shared, budget(`${counts}PerDayPerUser`, account, OWN_BUDGET_SPENT)];
    if (tenant !== undefined) budgets.push(budget(`${counts}PerDayAllTenants`, "tenants"));
    if (account.startsWith(VISITOR_PREFIX) && limits.visitorPercent < 100) {
      const limit = Math.ceil((shared.limit * limits.visitorPercent) / 100);
      budgets.push({ ...budget("visitorPercent", `${prefix}visitors`), limit });
    }
    return variesByUser ? budgets : budgets.filter(isOn);
  }

  async #admit(caller: Caller, own: Quota, ofAddress: Quota): Promise<void> {
    await this.checkBudgets(accountOf(caller));
    // Signed-in users aren't counted by address, since a whole office or school may share one.
    const rates = (caller.user ? [own] : [own, ofAddress]).filter(isOn);
    const now = Date.now();
    const totals = await this.#count(rates, 1, now);
    const exceeded = rates.find((rate) => (totals.get(keyOf(rate, now)) ?? 0) > rate.limit);
    if (!exceeded) return;
    // A visitor who keeps being refused mustn't spend their neighbours' share.
    if (exceeded === own && rates.includes(ofAddress)) await this.#count([ofAddress], -1, now);
    throw this.#refusal(exceeded, now);
  }

  /** Adds to each quota's counter, and returns the totals by key. */
  async #count(quotas: Quota[], amount: number, now: number): Promise<Map<string, number>> {
    if (quotas.length === 0) return new Map();
    return this.#options.store.count(
      quotas.map((quota) => ({
        key: keyOf(quota, now),
        amount,
        expiresAt: endOf(quota, now),
        limit: quota.limit,
      })),
    );
  }

  #refusal(quota: Quota, now: number): Error {
    const { setting, counts, period, message } = quota;
    const until = period === DAY ? "midnight UTC" : "the next minute";
    const { limits, tenant, logger } = this.#options;
    logger.warn(
      { limit: setting, value: limits[setting], counts, tenant },
      `a limit was reached, and refuses requests until ${until}; if that use is wanted, raise limits.${setting}`,
    );
    const code = period === DAY ? "daily_budget" : "rate_limited";
    return tooMany(code, message, endOf(quota, now) - now);
  }
}

function isOn({ limit }: Quota): boolean {
  return limit > 0;
}

function endOf({ period }: Quota, now: number): number {
  return now - (now % period) + period;
}

/**
 * Each period has a counter of its own, so what a server counts while its clock is wrong touches no
 * other period. The key ends in its subject, which is how deleting a user finds their counters.
 */
function keyOf(quota: Quota, now: number): string {
  return `${quota.counts}:${endOf(quota, now)}:${quota.subject}`;
}
