import { useAgentPageState } from "pagehand/react";
import { Link, useSearchParams } from "react-router";
import { TaskRow } from "./task-row.jsx";
import { useTasks } from "./use-tasks.js";

const FILTERS = ["all", "open", "done"];

export function TaskList() {
  const { tasks, add } = useTasks();
  const [search, setSearch] = useSearchParams();
  const show = search.get("show") ?? "all";
  const shown = tasks.filter(({ done }) => show === "all" || done === (show === "done"));

  useAgentPageState([
    {
      name: "show",
      description: "Which tasks the list shows",
      schema: { type: "string", enum: FILTERS },
      get: () => show,
      set: (value) => setSearch({ show: value }),
    },
  ]);

  return (
    <>
      <h1>This week</h1>
      <p className="muted">{tasks.filter(({ done }) => !done).length} still to do</p>
      <nav aria-label="Filter">
        {FILTERS.map((filter) => (
          <Link
            key={filter}
            className="filter"
            to={`?show=${filter}`}
            aria-current={filter === show || undefined}
          >
            {filter}
          </Link>
        ))}
      </nav>
      <ul className="list">
        {shown.map(({ id }) => (
          <li key={id}>
            <TaskRow id={id} />
          </li>
        ))}
      </ul>
      <form action={(form) => void add(form.get("title"))}>
        <input name="title" aria-label="New task" placeholder="New task" required />
        <button type="submit">Add</button>
      </form>
    </>
  );
}
