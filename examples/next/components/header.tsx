"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { useChat } from "pagehand/react";
import { signOut } from "@/lib/actions";
import type { User } from "@/lib/database";

export function Header({ user }: { user: User }) {
  const pathname = usePathname();
  const { reset } = useChat();
  const link = (href: string, label: string) => (
    <Link href={href} aria-current={pathname.startsWith(href) ? "page" : undefined}>
      {label}
    </Link>
  );
  return (
    <header>
      <span className="brand">Harbor</span>
      <nav>
        {link("/contacts", "Contacts")}
        {user.role === "admin" && link("/pipeline", "Pipeline")}
        {user.role === "admin" && <a href="/agent/console">Console</a>}
      </nav>
      <span className="muted user">{user.name}</span>
      {/* The next person at this browser must not see the conversation. */}
      <form action={signOut} onSubmit={() => reset()}>
        <button type="submit">Sign out</button>
      </form>
    </header>
  );
}
