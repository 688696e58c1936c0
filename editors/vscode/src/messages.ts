// What the extension and its panel say to each other. The extension holds all the state.
import type { Cell, Evaluation, Side } from "./protocol";

export interface View {
  evaluation?: Evaluation;
  traced?: Cell;
  /** For each input, the text that the user gave it, if any. */
  givenInputs: (string | null)[];
  isEdited: boolean;
  /** Why the last request failed, or what it did. */
  notice?: { text: string; isError: boolean };
}

export type Update = { kind: "view"; view: View } | { kind: "busy" };

export type Action =
  | { kind: "ready" | "save" | "reset" | "cancel" | "reveal" }
  | { kind: "setAttribute"; name: string; value: string }
  | { kind: "setInput"; input: number; text: string }
  | { kind: "setCell"; input: number; index: number[]; text: string }
  | { kind: "move"; side: Side; value: number; origin: number[] }
  | { kind: "trace"; cell?: Cell };
