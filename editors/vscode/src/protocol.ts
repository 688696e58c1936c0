// The server's Evaluate requests, as docs/language-server.md describes them.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Target {
  uri: string;
  kind: "entry" | "comment" | "op";
  name: string;
  occurrence: number;
}

export type Side = "inputs" | "results";

export interface Cell {
  result: number;
  index: number[];
}

export interface EvaluateParams {
  target: Target;
  inputs: (string | null)[];
  attributes: Record<string, string>;
  trace?: Cell;
}

/** At most `windowSize` rows and columns of a value's last two dimensions. */
export interface ValueWindow {
  origin: number[];
  rows: number;
  columns: number;
  cells: string[];
}

export const windowSize = 32;

export interface Value {
  name: string;
  type: string;
  element: string;
  shape: number[];
  isMadeUp: boolean;
  window: ValueWindow;
}

export interface Attribute {
  name: string;
  value: string;
  choices: string[];
}

export interface Read {
  operand: string;
  input?: number;
  index: number[];
  value: string;
  cast: string;
  castValue: string;
}

export interface Trace {
  element: string;
  loops: string[];
  initial: string;
  final: string;
  stepCount: number;
  steps: { point: number[]; value: string; reads: Read[] }[];
}

export interface Evaluation {
  run: number;
  title: string;
  range: Range;
  inputs: Value[];
  results: Value[];
  attributes: Attribute[];
  trace?: Trace;
  printed: string;
  mismatches: string[];
  error?: { message: string; range?: Range };
  canSave: boolean;
}
