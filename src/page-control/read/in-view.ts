import type { Line } from "./snapshot.js";

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };

function overlapOf(one: Area, other: Area): Area | undefined {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const right = Math.min(one.right, other.right);
  const bottom = Math.min(one.bottom, other.bottom);
  return left < right && top < bottom ? { left, top, right, bottom } : undefined;
}

function movedBy(area: Area, x: number, y: number): Area {
  return { left: area.left + x, top: area.top + y, right: area.right + x, bottom: area.bottom + y };
}

/** The lines that are on the screen, and not scrolled out of a region or frame. */
export function linesInView(lines: Line[]): Line[] {
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  /** Where a line's children can show, in the coordinates of their own document. */
  const windows = new Map<Line | undefined, Area>([[undefined, screen]]);

  return lines.filter((line) => {
    const { element, role, states, children } = line.node;
    const outer = windows.get(line.parent) ?? NOWHERE;
    if (outer === NOWHERE) return false;
    const box = element.getBoundingClientRect();
    const shown = overlapOf(box, outer);
    if (children.length === 0) return shown !== undefined;

    if (role === "iframe") windows.set(line, shown ? movedBy(shown, -box.x, -box.y) : NOWHERE);
    else if (role === "row") windows.set(line, shown ? outer : NOWHERE);
    else if (states.some((state) => state.startsWith("scroll=")))
      windows.set(line, shown ?? NOWHERE);
    else windows.set(line, outer);
    return shown !== undefined;
  });
}
