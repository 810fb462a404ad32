import { setTimeout } from "node:timers/promises";
import { notes } from "@/lib/notes";
import { Count } from "./functions";

export async function SlowCount({ page, ms }: { page: string; ms: number }) {
  await setTimeout(ms);
  return <Count page={page} count={notes.length} />;
}
