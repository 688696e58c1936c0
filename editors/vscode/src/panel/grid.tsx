// A window of a value as a table with a heat map.
import type { TargetedKeyboardEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSameIndex, originOf, type Side, type Value, windowSize } from "../protocol";
import { send, subscript } from "./controls";

export interface GridProps {
  side: Side;
  position: number;
  value: Value;
  /** The cells to light up, as `index.join()`. */
  marked: Set<string>;
  /** The cells that the user changed, by the same key, with their text unless the window has it. */
  edited?: Map<string, string | undefined>;
  invalid?: number[];
  isReadOnly?: boolean;
}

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

function shifted(index: number[], rows: number, columns: number): number[] {
  return index.map((at, dim) => at + (dim === index.length - 1 ? columns : dim === index.length - 2 ? rows : 0));
}

function upTo(count: number): number[] {
  return [...Array(count).keys()];
}

/** To the start, and from there only as far as brings the first cell that differs into view. */
function scrollToDifference(scroller: HTMLElement): void {
  scroller.scrollTo(0, 0);
  const cell = scroller.querySelector("td.differs")?.getBoundingClientRect();
  if (!cell) return;
  const { right, bottom, width, height } = scroller.getBoundingClientRect();
  scroller.scrollTo(cell.right > right ? cell.right - right + width / 2 : 0, cell.bottom > bottom ? cell.bottom - bottom + height / 2 : 0);
}

interface Editing {
  index: number[];
  before: string;
  /** The key that opened the field, which replaces the text. */
  typed?: string;
}

/** `onClose` gets the new text, or nothing if the user changed none. */
function CellField({ index, before, typed, onClose }: Editing & { onClose: (text?: string) => void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const isKept = useRef(true);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.value = typed ?? before;
    field.current.focus();
    if (typed === undefined) field.current.select();
  }, []);
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLInputElement>): void => {
    event.stopPropagation();
    isKept.current = event.key !== "Escape";
    if (event.key === "Enter" || event.key === "Escape") event.currentTarget.parentElement?.focus();
  };
  return (
    <input
      ref={field}
      aria-label={`Element ${subscript(index)}`}
      spellcheck={false}
      onKeyDown={onKeyDown}
      onClick={(event) => event.stopPropagation()}
      onBlur={({ currentTarget: { value } }) => onClose(isKept.current && value !== before ? value : undefined)}
    />
  );
}

export function Grid({ side, position, value, marked, edited, invalid, isReadOnly }: GridProps): VNode {
  const { origin, rows, columns, cells } = value.window;
  const differing = new Set(value.window.differing);
  const isEditable = side === "inputs" && !isReadOnly;
  const [editing, setEditing] = useState<Editing>();
  // The whole grid is one stop for Tab, at the cell that last had the focus.
  const [lastFocused, setLastFocused] = useState(origin);
  const scroller = useRef<HTMLDivElement>(null);
  /** The cell that is to get the focus once its window has arrived. */
  const awaited = useRef<number[]>();

  const cellId = (index: number[]): string => [side, position, "cell", ...index].join("-");
  useLayoutEffect(() => {
    if (scroller.current) scrollToDifference(scroller.current);
    if (awaited.current) document.getElementById(cellId(awaited.current))?.focus();
    awaited.current = undefined;
  }, [origin.join(), value.window.differing?.[0]]);

  const moveFocus = (from: number[], by: [number, number]): void => {
    const index = shifted(from, ...by).map((at, dim) => Math.max(0, Math.min(at, (value.shape[dim] ?? 1) - 1)));
    const cell = document.getElementById(cellId(index));
    cell?.focus();
    if (cell) return;
    awaited.current = index;
    send({ kind: "move", side, value: position, origin: originOf(index) });
  };

  if (cells.length === 0) return <p class="hint">No elements</p>;
  const largest = Math.max(0, ...cells.map((text) => Math.abs(Number(text))).filter(Number.isFinite));
  const indices = upTo(rows).map((row) => upTo(columns).map((column) => shifted(origin, row, column)));
  const tabStop = indices.flat().find((index) => isSameIndex(index, lastFocused)) ?? origin;

  const cellAt = (index: number[], place: number): VNode => {
    const key = index.join();
    const text = edited?.get(key) ?? cells[place] ?? "";
    const number = Number(text);
    const classes = { marked: marked.has(key), edited: edited?.has(key), differs: differing.has(place), negative: number < 0, special: /nan|inf|\?/.test(text) };
    const activate = (): void => {
      if (isEditable) setEditing({ index, before: text });
      else if (side === "results") send({ kind: "trace", cell: classes.marked ? undefined : { result: position, index } });
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const arrow = arrows[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (arrow) moveFocus(index, arrow);
      else if (["Enter", " ", "F2"].includes(event.key)) activate();
      else if (isEditable && /^[-\w.]$/.test(event.key)) setEditing({ index, before: text, typed: event.key });
      else return;
      event.preventDefault();
    };
    const onClose = (typed?: string): void => {
      setEditing(undefined);
      if (typed !== undefined) send({ kind: "setCell", input: position, index, text: typed });
    };
    return (
      <td
        key={key}
        id={cellId(index)}
        class={Object.entries(classes).flatMap(([name, isOn]) => (isOn ? [name] : [])).join(" ")}
        style={{ "--heat": Number.isFinite(number) && largest > 0 ? Math.min(1, Math.abs(number) / largest) : undefined }}
        title={`${value.name}${subscript(index)}${classes.differs ? " differs" : ""}`}
        tabIndex={isSameIndex(index, tabStop) ? 0 : -1}
        aria-selected={classes.marked}
        aria-invalid={isSameIndex(index, invalid)}
        onClick={activate}
        onKeyDown={onKeyDown}
        onFocus={() => setLastFocused(index)}
      >
        {text}
        {editing && isSameIndex(index, editing.index) && <CellField {...editing} onClose={onClose} />}
      </td>
    );
  };

  const hasRows = origin.length > 1;
  return (
    <div class="scroller" ref={scroller}>
      <table role="grid" aria-label={value.name} aria-readonly={isReadOnly}>
        {origin.length > 0 && (
          <thead>
            <tr>
              {hasRows && <th class="corner" />}
              {upTo(columns).map((column) => (
                <th scope="col">{(origin.at(-1) ?? 0) + column}</th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {indices.map((line, row) => (
            <tr>
              {hasRows && <th scope="row">{(origin.at(-2) ?? 0) + row}</th>}
              {line.map((index, column) => cellAt(index, row * columns + column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
