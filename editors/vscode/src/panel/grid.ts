// A window of a value as a table with a heat map.
import type { Side, Value } from "../protocol";
import { windowSize } from "../protocol";
import { element, send, subscript } from "./dom";

export interface Shown {
  side: Side;
  position: number;
  value: Value;
  /** The cells to light up, as `index.join()`. */
  marked: Set<string>;
}

/** The cell that is to get the focus once its window has arrived. */
export const pendingFocus: { id?: string } = {};

const arrows: Partial<Record<string, [rows: number, columns: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-windowSize, 0],
  PageDown: [windowSize, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function cellId({ side, position }: Shown, index: number[]): string {
  return [side, position, "cell", ...index].join("-");
}

function shifted(index: number[], rows: number, columns: number): number[] {
  return index.map((at, dim) => at + (dim === index.length - 1 ? columns : dim === index.length - 2 ? rows : 0));
}

function moveFocus(shown: Shown, from: number[], [rows, columns]: [number, number]): void {
  const index = shifted(from, rows, columns).map((at, dim) => Math.max(0, Math.min(at, (shown.value.shape[dim] ?? 1) - 1)));
  const cell = document.getElementById(cellId(shown, index));
  cell?.focus();
  if (cell) return;
  pendingFocus.id = cellId(shown, index);
  const origin = index.map((at, dim) => (dim < index.length - 2 ? at : at - (at % windowSize)));
  send({ kind: "move", side: shown.side, value: shown.position, origin });
}

function edit(cell: HTMLElement, input: number, index: number[], typed?: string): void {
  const before = cell.textContent;
  const field = element("input", { value: typed ?? before, ariaLabel: `Element ${subscript(index)}`, spellcheck: false });
  const finish = (keep: boolean): void => {
    field.onblur = null;
    cell.textContent = before;
    if (keep && field.value !== before) send({ kind: "setCell", input, index, text: field.value });
  };
  field.onblur = () => finish(true);
  field.onclick = (event) => event.stopPropagation();
  field.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key !== "Enter" && event.key !== "Escape") return;
    finish(event.key === "Enter");
    cell.focus();
  };
  cell.replaceChildren(field);
  field.focus();
  if (typed === undefined) field.select();
}

function cellOf(shown: Shown, index: number[], text: string, largest: number): HTMLElement {
  const isMarked = shown.marked.has(index.join());
  const cell = element("td", { id: cellId(shown, index), tabIndex: -1, title: `${shown.value.name}${subscript(index)}` }, text);
  const number = Number(text);
  cell.classList.toggle("marked", isMarked);
  cell.classList.toggle("negative", number < 0);
  cell.classList.toggle("special", /nan|inf|\?/.test(text));
  cell.ariaSelected = String(isMarked);
  if (Number.isFinite(number) && largest > 0) cell.style.setProperty("--heat", String(Math.abs(number) / largest));

  const activate = (): void => {
    if (shown.side === "inputs") edit(cell, shown.position, index);
    else send({ kind: "trace", cell: isMarked ? undefined : { result: shown.position, index } });
  };
  cell.onclick = activate;
  cell.onkeydown = (event) => {
    const arrow = arrows[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) moveFocus(shown, index, arrow);
    else if (["Enter", " ", "F2"].includes(event.key)) activate();
    else if (shown.side === "inputs" && /^[-\d.]$/.test(event.key)) edit(cell, shown.position, index, event.key);
    else return;
    event.preventDefault();
  };
  return cell;
}

export function grid(shown: Shown): HTMLElement {
  const { origin, rows, columns, cells } = shown.value.window;
  if (cells.length === 0) return element("p", { className: "hint" }, "No elements");
  const largest = Math.max(0, ...cells.map((text) => Math.abs(Number(text))).filter(Number.isFinite));
  const upTo = (count: number): number[] => [...Array(count).keys()];
  const heading = (scope: string, dim: number, offset: number): HTMLElement =>
    element("th", { scope }, String((origin.at(dim) ?? 0) + offset));

  const hasRows = origin.length > 1;
  const head = element("tr", {}, hasRows && element("th"), ...upTo(columns).map((column) => heading("col", -1, column)));
  const body = upTo(rows).map((row) => {
    const cellAt = (column: number): HTMLElement =>
      cellOf(shown, shifted(origin, row, column), cells[row * columns + column] ?? "", largest);
    return element("tr", {}, hasRows && heading("row", -2, row), ...upTo(columns).map(cellAt));
  });
  const table = element("table", { role: "grid", ariaLabel: shown.value.name }, origin.length > 0 && head, ...body);

  // The whole grid is one stop for Tab, at the cell that last had the focus.
  const makeStop = (cell: Element | null): void => {
    if (!(cell instanceof HTMLTableCellElement)) return;
    table.querySelector("td[tabindex='0']")?.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  };
  makeStop(table.querySelector("td"));
  table.addEventListener("focusin", () => makeStop(document.activeElement));
  return element("div", { className: "scroller", id: `${shown.side}-${shown.position}-scroller` }, table);
}
