import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Edits } from "../src/model/edits";
import { PanelModel } from "../src/model/model";
import type { Action, View } from "../src/model/view";
import { windowSize } from "../src/protocol";
import { FakeBackend } from "./fakeBackend";

/** A model and its server. `view` is what the page was last sent. */
class Panel {
  readonly server = new FakeBackend();
  readonly model: PanelModel = new PanelModel(this.server, "f", new Edits(), () => (this.view = structuredClone(this.model.view)));
  view: View = this.model.view;

  static async opened(): Promise<Panel> {
    const panel = new Panel();
    await panel.finish({ kind: "run" });
    return panel;
  }

  /** Acts without waiting for the server. */
  begin(...actions: Action[]): void {
    for (const action of actions) void this.model.perform(action);
  }

  async finish(...actions: Action[]): Promise<void> {
    this.begin(...actions);
    await this.server.answerAll();
  }

  async changeSource(scale: string): Promise<void> {
    this.server.scale = scale;
    await this.finish({ kind: "run" });
  }

  /** The first two cells on show. */
  get result(): string | undefined {
    return this.view.outputs?.results[0]?.window.cells.slice(0, 2).join();
  }
}

const save: Action = { kind: "save" };
const input = (position: number, text: string): Action => ({ kind: "setInput", input: position, text });
const cell = (at: number, text: string): Action => ({ kind: "setCell", input: 0, index: [at], text });
const pick = (text: string): Action => ({ kind: "setAttribute", name: "scale", text });
const turnResult = (at: number): Action => ({ kind: "move", side: "results", value: 0, origin: [at] });
const trace = (at: number): Action => ({ kind: "trace", cell: { result: 0, index: [at] } });

describe("the panel's model", () => {
  it("shows a target's inputs before its first result", async () => {
    const panel = new Panel();
    panel.begin({ kind: "run" });
    assert.deepEqual([panel.view.title, panel.view.status], ["f", "running"]);
    await panel.server.answer();
    assert.deepEqual([panel.view.inputs.length, panel.view.status, panel.result], [2, "running", undefined]);
  });

  it("shows and keeps the cells typed during a run", async () => {
    const panel = await Panel.opened();
    panel.begin(input(0, "3"), cell(0, "10"), cell(1, "20"));
    assert.deepEqual(panel.view.inputs[0]?.cells.map(({ text }) => text), ["10", "20"]);
    await panel.finish();
    assert.equal(panel.result, "11,21");
  });

  it("forgets changed cells when the whole input is replaced", async () => {
    const panel = await Panel.opened();
    await panel.finish(cell(0, "10"), input(0, "3"));
    assert.equal(panel.result, "4,4");
  });

  it("keeps every field after a typo, with the typo in it", async () => {
    const panel = await Panel.opened();
    await panel.finish(input(1, "5"), input(0, "typo"));
    assert.deepEqual(panel.view.inputs.map(({ text, isStale }) => [text, isStale]), [["typo", true], ["5", true]]);
    assert.deepEqual([panel.view.error?.input, panel.result], [0, undefined]);
    await panel.finish(input(0, "2"));
    assert.deepEqual([panel.view.error, panel.result], [undefined, "7,7"]);
  });

  it("saves what was typed just before the click, once", async () => {
    const panel = await Panel.opened();
    await panel.finish(cell(0, "10"), save, save);
    assert.deepEqual(panel.server.saved.map(([first]) => first), [11]);
  });

  it("says why it did not save", async () => {
    const panel = await Panel.opened();
    await panel.finish(pick("2"), save);
    assert.equal(panel.view.notice, "Not saved: scale is picked");
    await panel.finish({ kind: "reset" }, save, { kind: "cancel" });
    assert.equal(panel.view.notice, "Not saved: the run was cancelled");
    assert.deepEqual(panel.server.saved, []);
  });

  it("repeats a run that the server has lost, without a word", async () => {
    const panel = await Panel.opened();
    for (const action of [turnResult(windowSize), save]) {
      panel.server.forgetRun();
      await panel.finish(action);
      assert.deepEqual([panel.view.notice, panel.view.error], [undefined, undefined]);
    }
    assert.deepEqual(panel.view.outputs?.results[0]?.window.origin, [windowSize]);
    assert.equal(panel.server.saved.length, 1);
  });

  it("after Cancel shows the inputs as typed, and no result", async () => {
    const panel = await Panel.opened();
    panel.begin(input(0, "3"));
    await panel.server.answer();
    await panel.finish({ kind: "cancel" });
    const [first] = panel.view.inputs;
    assert.deepEqual([first?.text, first?.value.window.cells[0], first?.isStale], ["3", "3", false]);
    assert.deepEqual([panel.view.status, panel.result], ["cancelled", undefined]);

    await panel.finish(input(0, "4"), { kind: "cancel" });
    assert.equal(panel.view.inputs[0]?.isStale, true);
  });

  it("keeps the result and Save when a cell cannot be traced", async () => {
    const panel = await Panel.opened();
    panel.server.canTrace = false;
    await panel.finish(trace(0));
    assert.deepEqual([panel.view.notice, panel.view.traced, panel.result], ["cannot trace", undefined, "2,2"]);
    await panel.finish(save);
    assert.deepEqual([panel.view.notice, panel.server.saved.length], [undefined, 1]);
  });

  it("turns an input to what a trace read, and lets the user turn it back", async () => {
    const panel = await Panel.opened();
    await panel.finish(trace(windowSize + 1));
    assert.deepEqual(panel.view.inputs[0]?.value.window.origin, [windowSize]);
    await panel.finish({ kind: "move", side: "inputs", value: 0, origin: [0] }, cell(0, "5"));
    assert.deepEqual(panel.view.inputs[0].value.window.origin, [0]);
  });

  it("follows the source again once a pick agrees with it", async () => {
    const panel = await Panel.opened();
    await panel.finish(pick("2"));
    await panel.finish(pick("1"));
    await panel.changeSource("3");
    assert.deepEqual([panel.result, panel.view.isEdited], ["6,6", false]);
  });

  it("ends up showing all that was typed, in whatever order the server answers", async () => {
    for (let seed = 1; seed <= 200; seed++) {
      let state = seed;
      const below = (limit: number): number => (state = (state * 48271) % 0x7fffffff) % limit;
      const panel = await Panel.opened();
      const typed = { a: Array<number>(2 * windowSize).fill(1), b: 1, page: 0 };
      const steps = [
        () => panel.begin(input(0, String(typed.a.fill(below(9))[0]))),
        () => panel.begin(input(1, "typo"), input(1, String((typed.b = below(9))))),
        (at: number) => panel.begin(cell(at, String((typed.a[at] = below(9))))),
        () => panel.begin(turnResult((typed.page = below(2) * windowSize))),
        (at: number) => panel.begin(trace(at)),
        () => panel.begin({ kind: "cancel" }, { kind: "run" }),
        () => panel.server.forgetRun(),
      ];
      for (let count = 0; count < 15; count++) {
        steps[below(steps.length)]?.(below(typed.a.length));
        while (below(2) === 0) await panel.server.answer(below(panel.server.waiting.length || 1));
      }
      await panel.finish(save);

      const expected = typed.a.map((a) => a + typed.b);
      const shown = panel.view.outputs?.results[0]?.window.cells.map(Number);
      assert.deepEqual(shown, expected.slice(typed.page, typed.page + windowSize), `seed ${seed}`);
      assert.deepEqual(panel.server.saved, [expected], `seed ${seed}`);
    }
  });
});
