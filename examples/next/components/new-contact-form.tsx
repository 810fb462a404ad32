"use client";

import { createContact } from "@/lib/actions";

function submit(form: FormData): Promise<void> {
  return createContact({
    name: String(form.get("name")),
    company: String(form.get("company")),
    value: Number(form.get("value")),
  });
}

export function NewContactForm() {
  return (
    <form action={submit} className="row">
      <input name="name" aria-label="Name" placeholder="Name" maxLength={80} required />
      <input name="company" aria-label="Company" placeholder="Company" maxLength={80} required />
      <input
        name="value"
        aria-label="Deal"
        placeholder="Deal in $"
        type="number"
        min={0}
        required
      />
      <button type="submit" className="primary">
        Add contact
      </button>
    </form>
  );
}
