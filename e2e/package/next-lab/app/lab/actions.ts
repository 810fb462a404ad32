"use server";

import { revalidatePath } from "next/cache";
import { forbidden, notFound, redirect } from "next/navigation";
import { notes } from "@/lib/notes";

export async function save(then: string) {
  if (then === "forbidden") forbidden();
  if (then === "notFound") notFound();
  notes.push("Saved");
  revalidatePath("/lab", "layout");
  if (then) redirect(then);
}
