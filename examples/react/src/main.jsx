import { AgentProvider } from "pagehand/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { App } from "./app.jsx";

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <BrowserRouter>
      <AgentProvider baseUrl="/agent">
        <App />
      </AgentProvider>
    </BrowserRouter>
  </StrictMode>,
);
