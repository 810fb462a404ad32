import { lazy, Suspense } from "react";
import { Link, Route, Routes } from "react-router";
import { Assistant } from "./assistant.jsx";
import { TaskList } from "./task-list.jsx";

const TaskPage = lazy(() => import("./task-page.jsx"));

export function App() {
  return (
    <>
      <header>
        <Link className="brand" to="/">
          Tasks
        </Link>
      </header>
      <main>
        <Suspense>
          <Routes>
            <Route index element={<TaskList />} />
            <Route path="tasks/:id" element={<TaskPage />} />
          </Routes>
        </Suspense>
      </main>
      <Assistant />
    </>
  );
}
