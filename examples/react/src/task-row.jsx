import { Link } from "react-router";
import { useTasks } from "./use-tasks.js";

/** A line of the list, and also the card that `addTask` leaves in the chat. */
export function TaskRow({ id }) {
  const { tasks, update } = useTasks();
  const task = tasks.find((other) => other.id === id);
  if (!task) return <div className="task muted">This task was deleted.</div>;
  return (
    <div className="task">
      <input
        type="checkbox"
        aria-label={`Done: ${task.title}`}
        checked={task.done}
        onChange={({ target }) => update(id, { done: target.checked })}
      />
      <Link to={`/tasks/${id}`}>{task.title}</Link>
      <span className={`priority ${task.priority}`}>{task.priority}</span>
    </div>
  );
}
