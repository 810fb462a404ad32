// The tasks live in localStorage, where a real app would call its API. The conversation is the
// same in every tab, so the tasks that it speaks of must be too.
import { useMemo, useSyncExternalStore } from "react";

const KEY = "task-board";

const FIRST_BOARD = JSON.stringify({
  // An id is never given out twice: the chat's cards and the model both remember old ones.
  nextId: 5,
  tasks: [
    { id: 1, title: "Fix the checkout timeout", priority: "high", done: false, notes: [] },
    { id: 2, title: "Write the release notes", priority: "normal", done: false, notes: [] },
    { id: 3, title: "Renew the domain", priority: "low", done: false, notes: [] },
    { id: 4, title: "Move the staging database", priority: "normal", done: true, notes: [] },
  ],
});

const readText = () => localStorage.getItem(KEY) ?? FIRST_BOARD;
const read = () => JSON.parse(readText());

function write(change) {
  localStorage.setItem(KEY, JSON.stringify({ ...read(), ...change }));
  // The browser sends this event to the other tabs only.
  dispatchEvent(new Event("storage"));
}

function subscribe(onChange) {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

function get(id) {
  const task = read().tasks.find((other) => other.id === id);
  if (!task) throw new Error(`There is no task ${id}.`);
  return task;
}

function add(title, priority = "normal") {
  const { nextId, tasks } = read();
  const task = { id: nextId, title, priority, done: false, notes: [] };
  write({ nextId: nextId + 1, tasks: [...tasks, task] });
  return task;
}

function update(id, change) {
  const task = { ...get(id), ...change };
  write({ tasks: read().tasks.map((other) => (other.id === id ? task : other)) });
  return task;
}

function addNote(id, text) {
  const { notes } = get(id);
  return update(id, { notes: [...notes, { id: notes.length, text }] });
}

function remove(id) {
  write({ tasks: read().tasks.filter((task) => task.id !== id) });
}

/** The tasks, and the actions that the page and the agent both use. */
export function useTasks() {
  const text = useSyncExternalStore(subscribe, readText);
  const { tasks } = useMemo(() => JSON.parse(text), [text]);
  return { tasks, get, add, update, addNote, remove };
}
