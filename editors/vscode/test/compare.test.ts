import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type CompareBackend, RunGone } from "../src/model/backend";
import { CompareModel } from "../src/model/compareModel";
import type { CompareAction, CompareView } from "../src/model/view";
import { type ComparedFunction, type ComparedPart, type Comparison, type SideTrace, type Value, type ValueWindow, type Verdict, type WindowParams, windowSize } from "../src/protocol";

const start = { line: 0, character: 0 };
const range = { start, end: start };

function windowAt(origin: number[]): ValueWindow {
  return { origin, rows: 1, columns: 1, cells: ["0"] };
}

function compared([name, verdict]: [string, Verdict]): ComparedFunction {
  const value = (): Value => ({ name, type: "", element: "i8", shape: [3 * windowSize], isMadeUp: false, window: windowAt([0]) });
  const target = { uri: "", kind: "entry", name, occurrence: 0 } as const;
  const sides = [0, 1].map(() => ({ title: "", range, target, inputs: [], result: value(), printed: "" }));
  return { name, verdict, reason: "", notes: [], inputs: [value()], sides, differingCount: 0, firstDiffering: verdict === "differs" ? [5] : undefined };
}

/** A model, and a server that answers only when a test lets it. Element `i` reads input element `i`. */
class Panel implements CompareBackend {
  verdicts: Record<string, Verdict> = { a: "same", b: "differs", c: "unknown" };
  keptRun = 0;
  failure?: string;
  readonly waiting: (() => void)[] = [];
  readonly model: CompareModel = new CompareModel(this, "dump 2", () => (this.view = structuredClone(this.model.view)));
  view: CompareView = this.model.view;
  private runCount = 0;

  static async opened(): Promise<Panel> {
    const panel = new Panel();
    await panel.finish({ kind: "run" });
    return panel;
  }

  async compare(): Promise<Comparison> {
    const comparison = { run: (this.keptRun = ++this.runCount), title: "t", range, functions: Object.entries(this.verdicts).map(compared) };
    await this.turn(this.keptRun);
    return comparison;
  }

  async window({ run, origin }: WindowParams): Promise<ValueWindow> {
    await this.turn(run);
    return windowAt(origin);
  }

  async trace({ run, function: position, index }: ComparedPart & { index: number[] }): Promise<SideTrace[]> {
    await this.turn(run);
    const steps = [{ point: [], value: "", reads: [{ operand: "", input: 0, index, value: "", cast: "", castValue: "" }] }];
    const trace = { element: `${position}[${index.join()}]`, loops: [], initial: "", final: "", origin: "", stepCount: 1, steps, chain: [], isChainCut: false };
    return [{ trace }, { trace }];
  }

  /** The newest request is answered first, which is the order that a careless model gets wrong. */
  async finish(...actions: CompareAction[]): Promise<void> {
    for (const action of actions) void this.model.perform(action);
    do {
      await nextTurn();
    } while (this.answerNewest());
  }

  get traced(): string | undefined {
    return this.view.traces?.[1]?.trace?.element;
  }

  get origins(): (number | undefined)[] {
    const shown = this.view.functions[this.view.chosen];
    return [shown?.sides[0]?.result, shown?.sides[1]?.result, shown?.inputs[0]].map((value) => value?.window.origin[0]);
  }

  private answerNewest(): boolean {
    const answer = this.waiting.pop();
    answer?.();
    return answer !== undefined;
  }

  private async turn(run: number): Promise<void> {
    const isGone = run !== this.keptRun;
    await new Promise<void>((resolve) => this.waiting.push(resolve));
    if (this.failure !== undefined) throw new Error(this.failure);
    if (isGone) throw new RunGone("gone");
  }
}

const traceOf = (at: number): CompareAction => ({ kind: "trace", cell: { result: 0, index: [at] } });
const moveTo = (at: number): CompareAction => ({ kind: "move", side: "results", value: 1, origin: [at] });

describe("the model of a comparison", () => {
  it("opens on the function that differs, with its first such cell traced", async () => {
    const panel = await Panel.opened();
    assert.deepEqual([panel.view.status, panel.view.chosen, panel.traced], ["finished", 1, "1[5]"]);
  });

  it("shows the trace that was asked for last, and turns the input to it", async () => {
    const panel = await Panel.opened();
    await panel.finish(traceOf(1), traceOf(windowSize + 1));
    assert.equal(panel.traced, `1[${windowSize + 1}]`);
    assert.equal(panel.origins[2], windowSize);
  });

  it("drops a trace when another function is chosen", async () => {
    const panel = await Panel.opened();
    await panel.finish(traceOf(1), { kind: "choose", function: 0 });
    assert.deepEqual([panel.view.traced, panel.traced], [undefined, undefined]);
  });

  it("turns both results together, to the page that was asked for last", async () => {
    const panel = await Panel.opened();
    await panel.finish(moveTo(windowSize), moveTo(2 * windowSize));
    assert.deepEqual(panel.origins, [2 * windowSize, 2 * windowSize, 0]);
    await panel.finish(moveTo(windowSize), moveTo(2 * windowSize));
    assert.deepEqual(panel.origins, [2 * windowSize, 2 * windowSize, 0]);
  });

  it("keeps the user's function when the log changes, and ignores the older answer", async () => {
    const panel = await Panel.opened();
    await panel.finish({ kind: "choose", function: 2 });
    void panel.model.rerun();
    panel.verdicts = { c: "same", b: "differs" };
    await panel.finish({ kind: "run" });
    assert.deepEqual([panel.view.functions.length, panel.view.chosen], [2, 0]);
  });

  it("compares again if the server has dropped the values", async () => {
    const panel = await Panel.opened();
    panel.keptRun = 0;
    await panel.finish(moveTo(windowSize));
    assert.deepEqual([panel.view.status, panel.view.notice, panel.keptRun], ["finished", undefined, 2]);
  });

  it("says what went wrong, and shows no old verdict beside it", async () => {
    const panel = await Panel.opened();
    panel.failure = "no server";
    await panel.finish(traceOf(1));
    assert.deepEqual([panel.view.notice, panel.view.traced], ["no server", undefined]);
    await panel.finish({ kind: "run" });
    assert.deepEqual([panel.view.error, panel.view.functions], ["no server", []]);
  });

  it("shows nothing of a comparison that was cancelled", async () => {
    const panel = await Panel.opened();
    await panel.finish({ kind: "run" }, { kind: "cancel" });
    assert.deepEqual([panel.view.status, panel.view.functions], ["cancelled", []]);
  });
});
