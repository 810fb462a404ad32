import pg from "pg";
import { randomId } from "../../base/random-id.js";
import { pause } from "../../base/waiting.js";
import { LONGEST_TIMER_MS } from "../../protocol/limits.js";

const CHANNEL = "pagehand_turns";

/**
 * A pooler such as PgBouncer greets its client with a made-up process id. Behind one, `LISTEN` would
 * subscribe a connection that is then lent to others.
 */
async function isBehindPooler(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("select pg_backend_pid() as pid");
  return rows[0]?.pid !== (client as pg.Client & { processID: number }).processID;
}

/**
 * Tells other servers at once that a turn has changed, by `LISTEN` and `NOTIFY`. They also poll, so
 * the hints are simply left out where they can't work: behind a pooler, or on a host that freezes.
 */
export class PostgresHints {
  readonly #pool: pg.Pool;
  readonly #config: pg.ClientConfig;
  readonly #serverId = randomId();
  readonly #off = new AbortController();
  #listening: Promise<void> | undefined;

  constructor(pool: pg.Pool, config: pg.ClientConfig, staysUp: AbortSignal) {
    this.#pool = pool;
    this.#config = config;
    if (staysUp.aborted) this.#off.abort();
    else staysUp.addEventListener("abort", () => this.#off.abort());
  }

  listen(onChange: (turnId: string) => void): void {
    this.#listening ??= this.#keepListening(onChange);
  }

  notify(turnIds: string[]): void {
    if (turnIds.length === 0 || this.#off.signal.aborted) return;
    const payloads = turnIds.map((id) => `${this.#serverId} ${id}`);
    const query = "select pg_notify($1, payload) from unnest($2::text[]) as payload";
    this.#pool.query(query, [CHANNEL, payloads]).catch(() => {});
  }

  async close(): Promise<void> {
    this.#off.abort();
    await this.#listening;
  }

  async #keepListening(onChange: (turnId: string) => void): Promise<void> {
    const { signal } = this.#off;
    while (!signal.aborted) {
      const client = new pg.Client(this.#config);
      const lost = new AbortController();
      client.on("error", () => lost.abort()).on("end", () => lost.abort());
      client.on("notification", ({ payload = "" }) => {
        const [from, turnId] = payload.split(" ");
        if (from !== this.#serverId && turnId) onChange(turnId);
      });
      try {
        await client.connect();
        if (await isBehindPooler(client)) this.#off.abort();
        if (!signal.aborted) await client.query(`listen ${CHANNEL}`);
        await pause(LONGEST_TIMER_MS, AbortSignal.any([signal, lost.signal]));
      } catch {
        // Watchers poll until it is back.
      }
      await client.end().catch(() => {});
      await pause(1_000, signal);
    }
  }
}
