import { createContext, useContext, useEffect, useState } from "react";

const FIRST_TASKS = [
  { id: 1, title: "Fix the checkout timeout", priority: "high", done: false, notes: [] },
  { id: 2, title: "Write the release notes", priority: "normal", done: false, notes: [] },
  { id: 3, title: "Renew the domain", priority: "low", done: false, notes: [] },
  { id: 4, title: "Move the staging database", priority: "normal", done: true, notes: [] },
];

export const TasksContext = createContext();

export function useTasks() {
  return useContext(TasksContext);
}

/** Plain React state, kept for the tab. The page and the agent both use these actions. */
export function useTaskStore() {
  const [tasks, setTasks] = useState(
    () => JSON.parse(sessionStorage.getItem("tasks")) ?? FIRST_TASKS,
  );
  useEffect(() => sessionStorage.setItem("tasks", JSON.stringify(tasks)), [tasks]);

  function get(id) {
    const task = tasks.find((other) => other.id === id);
    if (!task) throw new Error(`There is no task ${id}.`);
    return task;
  }

  return {
    tasks,
    get,
    add(title, priority = "normal") {
      const id = Math.max(0, ...tasks.map((task) => task.id)) + 1;
      const task = { id, title, priority, done: false, notes: [] };
      setTasks([...tasks, task]);
      return task;
    },
    update(id, change) {
      const task = { ...get(id), ...change };
      setTasks(tasks.map((other) => (other.id === id ? task : other)));
      return task;
    },
    remove: (id) => setTasks(tasks.filter((task) => task.id !== id)),
  };
}
