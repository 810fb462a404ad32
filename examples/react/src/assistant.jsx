import {
  AgentChat,
  useAgentClient,
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
} from "pagehand/react";
import { useEffect } from "react";
import { useNavigate } from "react-router";
import { z } from "zod";
import { TaskRow } from "./task-row.jsx";
import { useTasks } from "./use-tasks.js";

const SUGGESTIONS = ["Add an urgent task to call the bank", "Show only what is done"];

/** The chat, and what the agent can do on every page. */
export function Assistant() {
  const { tasks, get, add, update, remove } = useTasks();

  useAgentContext("tasks", { description: "All of the user's tasks", data: tasks });

  useAgentNavigation(useNavigate(), [
    { name: "list", path: "/", description: "All tasks, with a filter" },
    { name: "task", path: "/tasks/:id", description: "One task, where notes can be added" },
  ]);

  useAgentFunction({
    name: "addTask",
    description: "Adds a task to the end of the list, and returns it with its id.",
    zodSchema: z.object({
      title: z.string().min(1).describe("What has to be done"),
      priority: z.enum(["low", "normal", "high"]).default("normal"),
    }),
    handler: ({ title, priority }) => add(title, priority),
    render: ({ status, result }) => (status === "success" ? <TaskRow id={result.id} /> : null),
  });

  useAgentFunction({
    name: "setTaskDone",
    description: "Ticks a task off, or opens it again.",
    zodSchema: z.object({ id: z.int(), done: z.boolean() }),
    handler: ({ id, done }) => update(id, { done }),
  });

  useAgentFunction({
    name: "deleteTask",
    description: "Deletes a task and its notes for good.",
    zodSchema: z.object({ id: z.int() }),
    confirm: ({ id }) => `Delete “${get(id).title}”?`,
    handler: ({ id }) => remove(id),
  });

  const client = useAgentClient();
  useEffect(() => {
    if (!import.meta.env.DEV) return;
    const mounted = import("pagehand/devtools").then(({ mountInspector }) =>
      mountInspector(client, { open: false }),
    );
    return () => void mounted.then((unmount) => unmount());
  }, [client]);

  return <AgentChat appLabel="Tasks" suggestions={SUGGESTIONS} />;
}
