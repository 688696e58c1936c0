// A server for the model's tests. It answers only when a test lets it, and in any order.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Backend, RunGone } from "../src/model/backend";
import { type Evaluation, type RunParams, type Value, type ValueWindow, type WindowParams, windowSize } from "../src/protocol";

const length = 2 * windowSize;
const start = { line: 0, character: 0 };

function windowOf(elements: number[], [first = 0]: number[]): ValueWindow {
  return { origin: [first], rows: 1, columns: windowSize, cells: elements.slice(first, first + windowSize).map(String) };
}

function valueOf(name: string, elements: number[]): Value {
  return { name, type: "", element: "i32", shape: [length], isMadeUp: false, window: windowOf(elements, [0]) };
}

/** Runs `result = (a + b) * scale` on vectors. An input is one number for all elements, by default 1. */
export class FakeBackend implements Backend {
  /** The source's `scale`. */
  scale = "1";
  canTrace = true;
  /** The results of the runs that were saved. */
  readonly saved: number[][] = [];
  /** Each answers one request. */
  readonly waiting: (() => void)[] = [];
  private runCount = 0;
  private kept?: { run: number; inputs: number[][]; results: number[][] };

  /** As when the file is closed, or changed. */
  forgetRun(): void {
    this.kept = undefined;
  }

  async answer(which = 0): Promise<void> {
    this.waiting.splice(which, 1)[0]?.();
    await nextTurn();
  }

  async answerAll(): Promise<void> {
    await nextTurn();
    while (this.waiting.length > 0) await this.answer();
  }

  /** Like a real server it may finish a run that was cancelled. */
  async evaluate(params: RunParams): Promise<Evaluation> {
    const { evaluation, ...kept } = this.compute(params);
    await this.turn();
    if (evaluation.run > (this.kept?.run ?? 0)) this.kept = { run: evaluation.run, ...kept };
    return evaluation;
  }

  async window({ run, side, value, origin }: WindowParams): Promise<ValueWindow> {
    const elements = this.kept?.run === run ? this.kept[side][value] : undefined;
    await this.turn();
    if (!elements) throw new RunGone("gone");
    return windowOf(elements, origin);
  }

  async save(run: number): Promise<void> {
    await this.turn();
    if (this.kept?.run !== run) throw new RunGone("gone");
    this.saved.push(this.kept.results.flat());
  }

  private turn(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private compute(params: RunParams): { evaluation: Evaluation; inputs: number[][]; results: number[][] } {
    const given = [0, 1].map((input) => {
      const elements = Array<number>(length).fill(Number(params.inputs[input] ?? 1));
      for (const cell of params.cells) if (cell.input === input) elements[cell.index[0] ?? 0] = Number(cell.text);
      return elements;
    });
    const bad = given.findIndex((elements) => elements.some(Number.isNaN));
    const inputs = bad < 0 ? given : given.slice(0, bad);
    const scale = params.attributes.scale ?? this.scale;
    const [a = [], b = []] = inputs;
    const results = bad < 0 && !params.dryRun ? [a.map((element, at) => (element + (b[at] ?? 0)) * Number(scale))] : [];
    const evaluation: Evaluation = {
      run: ++this.runCount,
      target: { uri: "", kind: "entry", name: "f", occurrence: 0 },
      title: "f",
      range: { start, end: start },
      inputs: inputs.map((elements) => valueOf("input", elements)),
      results: results.map((elements) => valueOf("result", elements)),
      attributes: [{ name: "scale", label: "scale", value: scale, original: this.scale, choices: [] }],
      printed: "",
      mismatches: [],
      updatesComment: false,
    };
    if (bad >= 0) evaluation.error = { message: "no number", notes: [], input: bad };
    if (scale !== this.scale) evaluation.cannotSave = "scale is picked";
    if (results.length === 0) evaluation.cannotSave = "no result";
    if (params.trace && !this.canTrace) evaluation.traceError = "cannot trace";
    if (params.trace && this.canTrace) {
      const reads = [{ operand: "a", input: 0, index: params.trace.index, value: "", cast: "", castValue: "" }];
      evaluation.trace = { element: "", loops: [], initial: "", final: "", origin: "", stepCount: 1, steps: [{ point: [], value: "", reads }], chain: [], isChainCut: false };
    }
    return { evaluation, inputs, results };
  }
}
