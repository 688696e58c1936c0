// The server's own requests, as docs/language-server.md describes them.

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

export interface CellEdit {
  input: number;
  index: number[];
  text: string;
}

/** How to run a target. */
export interface RunParams {
  inputs: (string | null)[];
  cells: CellEdit[];
  attributes: Record<string, string>;
  trace?: Cell;
  dryRun?: boolean;
}

export interface EvaluateParams extends RunParams {
  target: Target;
  position?: Position;
}

export interface WindowParams {
  run: number;
  side: Side;
  value: number;
  origin: number[];
}

/** At most `windowSize` rows and columns of a value's last two dimensions. */
export interface ValueWindow {
  origin: number[];
  rows: number;
  columns: number;
  cells: string[];
  /** In a comparison: the places in `cells` at which the two results differ. */
  differing?: number[];
}

export const windowSize = 32;

/** The origin of the window that holds a cell. */
export function originOf(index: number[]): number[] {
  return index.map((at, dim) => (dim < index.length - 2 ? at : at - (at % windowSize)));
}

export function isWithin(shape: number[], index: number[]): boolean {
  return index.length === shape.length && index.every((at, dim) => at < (shape[dim] ?? 0));
}

export function isSameIndex(a: number[], b: number[] | undefined): boolean {
  return a.join() === b?.join();
}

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
  label: string;
  value: string;
  original?: string;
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

/** A value that a link was computed from. `link` is the place in the chain of what computed it. */
export interface Source {
  element: string;
  value: string;
  link?: number;
  origin: string;
  input?: number;
  /** In that input. */
  index: number[];
}

/** A value that was computed or stored on the way from the inputs to the traced element. */
export interface Link {
  element: string;
  value: string;
  op: string;
  range: Range;
  iteration: { variable: string; value: string }[];
  sources: Source[];
  omittedSources: number;
}

export interface Trace {
  element: string;
  loops: string[];
  initial: string;
  final: string;
  origin: string;
  stepCount: number;
  steps: { point: number[]; value: string; reads: Read[] }[];
  /** The latest first. */
  chain: Link[];
  isChainCut: boolean;
}

/** The cells of inputs that the traced element depends on, as far as the trace goes. */
export function inputCellsOf({ steps, chain }: Trace): { input: number; index: number[] }[] {
  const cells = [...steps.flatMap(({ reads }) => reads), ...chain.flatMap(({ sources }) => sources)];
  return cells.flatMap(({ input, index }) => (input === undefined ? [] : [{ input, index }]));
}

/** For each input that a trace read, the origin of the window that holds the first such cell. */
export function originsRead(trace: Trace): Map<number, number[]> {
  return new Map(inputCellsOf(trace).reverse().map(({ input, index }) => [input, originOf(index)]));
}

export interface Message {
  message: string;
  range?: Range;
}

export interface RunError extends Message {
  notes: Message[];
  input?: number;
  index?: number[];
}

export interface Evaluation {
  run: number;
  target: Target;
  title: string;
  range: Range;
  inputs: Value[];
  results: Value[];
  attributes: Attribute[];
  trace?: Trace;
  traceError?: string;
  printed: string;
  mismatches: string[];
  error?: RunError;
  cannotSave?: string;
  updatesComment: boolean;
}

export interface DumpTarget {
  uri: string;
  dump: number;
}

export type Verdict = "same" | "close" | "unknown" | "differs";

export interface ComparedSide {
  title: string;
  range: Range;
  /** With `inputs`, a run that shows this side alone. */
  target: Target;
  inputs: string[];
  result?: Value;
  error?: Message;
  printed: string;
}

export interface ComparedFunction {
  name: string;
  verdict: Verdict;
  reason: string;
  notes: Message[];
  inputs: Value[];
  /** Before, then after. */
  sides: ComparedSide[];
  differingCount: number;
  firstDiffering?: number[];
}

export interface Comparison {
  run: number;
  title: string;
  range: Range;
  functions: ComparedFunction[];
}

export interface ComparedPart {
  run: number;
  function: number;
}

export interface SideTrace {
  trace?: Trace;
  error?: string;
}

export interface TestOutput {
  verdict: string;
  failures: Required<Message>[];
}
