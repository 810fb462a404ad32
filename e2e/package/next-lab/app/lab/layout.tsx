import type { ReactNode } from "react";
import { LabFunctions } from "./functions";

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <>
      <LabFunctions />
      {children}
    </>
  );
}
