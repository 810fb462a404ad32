import { useAgentContext, useAgentFunction } from "pagehand/react";
import { useParams } from "react-router";
import { z } from "zod";
import { useTasks } from "./use-tasks.js";

export default function TaskPage() {
  const { tasks, addNote } = useTasks();
  const id = Number(useParams().id);
  const task = tasks.find((other) => other.id === id);

  useAgentContext("open-task", { description: "The id of the task on screen", data: task?.id });

  // The call names its task, since the user may open another one while the model thinks.
  useAgentFunction(
    task && {
      name: "addNote",
      description: "Writes a note under a task.",
      zodSchema: z.object({ id: z.int(), text: z.string().min(1) }),
      handler: ({ id, text }) => addNote(id, text),
    },
  );

  if (!task) return <h1>No such task</h1>;
  return (
    <>
      <h1>{task.title}</h1>
      <p className="muted">
        {task.done ? "Done" : "Open"}, {task.priority} priority
      </p>
      <ul className="list">
        {task.notes.map((note) => (
          <li key={note.id}>{note.text}</li>
        ))}
      </ul>
      <form action={(form) => void addNote(id, form.get("text"))}>
        <input name="text" aria-label="New note" placeholder="New note" required />
        <button type="submit">Add</button>
      </form>
    </>
  );
}
