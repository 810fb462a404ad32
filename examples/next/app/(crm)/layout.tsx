import { AgentProvider } from "pagehand/react";
import type { ReactNode } from "react";
import { Assistant } from "@/components/assistant";
import { Header } from "@/components/header";
import { requireUser } from "@/lib/session";

export default async function CrmLayout({ children }: { children: ReactNode }) {
  const user = await requireUser();
  return (
    <AgentProvider baseUrl="/agent">
      <Header user={user} />
      <main>{children}</main>
      <Assistant isAdmin={user.role === "admin"} />
    </AgentProvider>
  );
}
