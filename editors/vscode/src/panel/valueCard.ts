// One input or result: its name, its slice pickers and its grid.
import { windowSize } from "../protocol";
import { element, send } from "./dom";
import { grid, type Shown } from "./grid";

/** Picks a slice of a leading dimension, or where the window starts in one that does not fit. */
function picker(shown: Shown, dim: number): HTMLElement | undefined {
  const { shape, window } = shown.value;
  const size = shape[dim] ?? 0;
  const isSlice = dim < shape.length - 2;
  if (size <= (isSlice ? 1 : windowSize)) return undefined;
  const field = element("input", {
    id: `${shown.side}-${shown.position}-dim-${dim}`,
    type: "number",
    min: "0",
    max: String(size - 1),
    step: String(isSlice ? 1 : windowSize),
    value: String(window.origin[dim] ?? 0),
    onchange: () => {
      const chosen = Math.max(0, Math.min(Math.trunc(Number(field.value)), size - 1));
      const origin = window.origin.map((at, each) => (each === dim ? chosen : at));
      send({ kind: "move", side: shown.side, value: shown.position, origin });
    },
  });
  const label = isSlice ? `dim ${dim}` : dim === shape.length - 1 ? "from column" : "from row";
  return element("label", {}, label, field, `of ${size}`);
}

/** Replaces a whole input, in the notation of `--input`. */
function inputField({ position, value }: Shown, given: string | null | undefined): HTMLElement {
  const type = [...value.shape, value.element].join("x");
  const field = element("input", {
    id: `inputs-${position}-text`,
    className: "whole",
    value: given ?? "",
    placeholder: value.shape.length > 0 ? `${type}=iota` : `${type}=1`,
    title: "The whole value: TYPE=1,2,3, one number for all, TYPE=iota, TYPE=random or @file.npy",
    ariaLabel: `The whole of ${value.name}`,
    spellcheck: false,
    onchange: () => {
      // The type may be left out.
      const text = /^\s*$|[=@]/.test(field.value) ? field.value : `${type}=${field.value}`;
      send({ kind: "setInput", input: position, text });
    },
  });
  return field;
}

export function valueCard(shown: Shown, given?: string | null): HTMLElement {
  const { name, type, shape, isMadeUp } = shown.value;
  const pickers = shape.map((_, dim) => picker(shown, dim)).filter((each) => each !== undefined);
  return element(
    "figure",
    { className: "card" },
    element(
      "figcaption",
      {},
      element("strong", {}, name),
      element("code", {}, type),
      type.includes("?") && element("code", {}, shape.join("×")),
      isMadeUp && element("span", { className: "badge" }, "made up"),
    ),
    pickers.length > 0 && element("div", { className: "pickers" }, ...pickers),
    grid(shown),
    shown.side === "inputs" && inputField(shown, given),
  );
}
