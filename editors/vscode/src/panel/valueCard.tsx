// One input or result: its name, its slice pickers and its grid.
import type { ComponentChildren, VNode } from "preact";
import type { InputView } from "../model/view";
import { type RunError, windowSize } from "../protocol";
import { Field, send } from "./controls";
import { Grid, type GridProps } from "./grid";

/** Picks a slice of a leading dimension, or where the window starts in one that does not fit. */
function Picker({ side, position, value: { shape, window }, dim }: GridProps & { dim: number }): VNode | null {
  const size = shape[dim] ?? 0;
  const isSlice = dim < shape.length - 2;
  if (size <= (isSlice ? 1 : windowSize)) return null;
  const move = (text: string): void => {
    const chosen = Math.max(0, Math.min(Math.trunc(Number(text)), size - 1));
    send({ kind: "move", side, value: position, origin: window.origin.map((at, each) => (each === dim ? chosen : at)) });
  };
  return (
    <label>
      {isSlice ? `dim ${dim}` : dim === shape.length - 1 ? "from column" : "from row"}
      <Field
        id={`${side}-${position}-dim-${dim}`}
        type="number"
        min={0}
        max={size - 1}
        step={isSlice ? 1 : windowSize}
        text={String(window.origin[dim] ?? 0)}
        onCommit={move}
      />
      of {size}
    </label>
  );
}

type ValueCardProps = GridProps & { badges?: string[]; isStale?: boolean; children?: ComponentChildren };

export function ValueCard({ badges = [], isStale, children, ...grid }: ValueCardProps): VNode {
  const { name, type, shape } = grid.value;
  return (
    <figure class={isStale ? "card stale" : "card"}>
      <figcaption>
        <strong>{name}</strong>
        <code>{type}</code>
        {type.includes("?") && <code>{shape.join("×")}</code>}
        {badges.map((badge) => (
          <span class="badge">{badge}</span>
        ))}
      </figcaption>
      <div class="pickers">
        {shape.map((_, dim) => (
          <Picker {...grid} dim={dim} />
        ))}
      </div>
      <Grid {...grid} />
      {children}
    </figure>
  );
}

interface InputCardProps {
  input: InputView;
  position: number;
  marked: Set<string>;
  error?: RunError;
}

/** With a field that replaces the whole input, in the notation of `--input`. */
export function InputCard({ input: { value, text, cells, lacksCells, isStale }, position, marked, error }: InputCardProps): VNode {
  const type = [...value.shape, value.element].join("x");
  const ownError = error?.input === position ? error : undefined;
  const badges = [
    isStale && "not in use",
    value.isMadeUp && "made up",
    cells.length > 0 && `${cells.length} ${cells.length === 1 ? "cell" : "cells"} changed`,
  ].filter((badge) => badge !== false);
  const edited = new Map(cells.map((cell) => [cell.index.join(), lacksCells ? cell.text : undefined]));
  return (
    <ValueCard side="inputs" {...{ position, value, marked, edited, badges, isStale }} invalid={ownError?.index}>
      <Field
        id={`inputs-${position}-text`}
        class="whole"
        text={text}
        onCommit={(typed) => send({ kind: "setInput", input: position, text: typed })}
        placeholder={value.shape.length > 0 ? `${type}=iota` : `${type}=1`}
        title={`The whole value, as --input takes it: 1,2,3, one number for all, iota, random, ${type}=… or @file.npy`}
        aria-label={`The whole of ${value.name}`}
        aria-invalid={ownError !== undefined && ownError.index === undefined}
      />
      {ownError && <p class="whole own-error">{ownError.message}</p>}
    </ValueCard>
  );
}
