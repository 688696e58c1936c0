// What the model and the page say to each other. The page draws a `View` and sends `Action`s.
import type { Attribute, Cell, CellEdit, ComparedFunction, Evaluation, Range, RunError, Side, SideTrace, Value } from "../protocol";

export interface InputView {
  value: Value;
  /** What the user gave for the whole input, or "". */
  text: string;
  /** The cells that the user changed on top of that. */
  cells: CellEdit[];
  /** The window has yet to show those cells. */
  lacksCells: boolean;
  /** The value is from an earlier run, since the newest could not make this input. */
  isStale: boolean;
}

export interface AttributeView extends Attribute {
  isPicked: boolean;
}

export type Status = "running" | "finished" | "cancelled";

export interface View {
  title: string;
  /** Of the target's name, once a run has found it. */
  range?: Range;
  status: Status;
  inputs: InputView[];
  attributes: AttributeView[];
  /** While a run is going, those of the run before. */
  outputs?: Pick<Evaluation, "results" | "trace" | "printed" | "mismatches" | "cannotSave" | "updatesComment">;
  traced?: Cell;
  error?: RunError;
  /** Why the last action had no effect. The next action removes it. */
  notice?: string;
  isEdited: boolean;
  isSaving: boolean;
}

export interface CompareView extends Pick<View, "title" | "range" | "status" | "notice"> {
  functions: ComparedFunction[];
  chosen: number;
  traced?: number[];
  /** One for each side, once they have arrived. */
  traces?: SideTrace[];
  error?: string;
}

type SharedAction =
  | { kind: "run" | "cancel" | "dismissNotice" }
  | { kind: "move"; side: Side; value: number; origin: number[] }
  | { kind: "trace"; cell?: Cell };

export type Action =
  | SharedAction
  | { kind: "reset" | "save" }
  /** An empty text undoes the edit. */
  | { kind: "setInput"; input: number; text: string }
  | ({ kind: "setCell" } & CellEdit)
  | { kind: "setAttribute"; name: string; text: string };

/** In a comparison, result 0 is the one before the pass and result 1 the one after. */
export type CompareAction = SharedAction | { kind: "choose"; function: number };

/** The page's other messages concern the editor, not the model. */
export type PageMessage = Action | CompareAction | { kind: "ready" } | { kind: "reveal"; range: Range | undefined } | { kind: "evaluate"; side: number };

/** A new `session` is another target, which starts on a fresh page. */
export type Update = { session: number } & ({ page: "evaluate"; view: View } | { page: "compare"; view: CompareView });
