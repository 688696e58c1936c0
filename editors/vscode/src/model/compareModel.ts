// The state of the panel for one dump that is compared with the one before. It knows neither VS Code
// nor the page. Both results always show the same part, and a cell is traced on both sides at once.
import { setTimeout as sleep } from "node:timers/promises";
import { type ComparedFunction, type Comparison, isWithin, originsRead, type Side, type SideTrace, type Verdict } from "../protocol";
import { type CompareBackend, messageOf, RunGone } from "./backend";
import type { CompareAction, CompareView, Status } from "./view";

const worstFirst: Verdict[] = ["differs", "unknown", "close", "same"];

export class CompareModel {
  private status: Status = "running";
  private running = new AbortController();
  /** It stays on show while the next one is going. */
  private comparison?: Comparison;
  private chosen = 0;
  /** The function that the user picked, which a new comparison shows again. */
  private pickedName?: string;
  private traced?: number[];
  private traces?: SideTrace[];
  private tracing = new AbortController();
  /** The window that was last asked for, by value. An answer for any other is late. */
  private readonly wanted = new WeakMap<object, number[]>();
  private error?: string;
  private notice?: string;

  constructor(
    private readonly backend: CompareBackend,
    private title: string,
    private readonly onChange: () => void,
  ) {}

  get view(): CompareView {
    const { title, status, chosen, traced, traces, error, notice } = this;
    return { title, range: this.comparison?.range, status, functions: this.comparison?.functions ?? [], chosen, traced, traces, error, notice };
  }

  get shown(): ComparedFunction | undefined {
    return this.comparison?.functions[this.chosen];
  }

  /** Resolves once the action has had its effect, or a later one has taken over. It never rejects. */
  async perform(action: CompareAction): Promise<void> {
    this.notice = undefined;
    switch (action.kind) {
      case "run":
        return this.rerun();
      case "cancel":
        this.cancel();
        return;
      case "dismissNotice":
        this.onChange();
        return;
      case "choose":
        this.chosen = action.function;
        this.pickedName = this.shown?.name;
        return this.trace(this.shown?.firstDiffering);
      case "trace":
        return this.trace(action.cell?.index);
      case "move":
        await Promise.all((action.side === "results" ? [0, 1] : [action.value]).map((value) => this.turn(action.side, value, action.origin)));
    }
  }

  async rerun(pauseMs = 0): Promise<void> {
    this.running.abort();
    this.tracing.abort();
    const { signal } = (this.running = new AbortController());
    this.status = "running";
    this.onChange();
    let comparison: Comparison | undefined;
    let error: string | undefined;
    try {
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal });
      comparison = await this.backend.compare(signal);
    } catch (thrown) {
      error = messageOf(thrown);
    }
    if (signal.aborted) return;
    this.comparison = comparison;
    this.error = error;
    this.title = comparison?.title ?? this.title;
    this.status = "finished";
    const functions = comparison?.functions ?? [];
    const worst = worstFirst.find((verdict) => functions.some((each) => each.verdict === verdict));
    const picked = functions.findIndex(({ name }) => name === this.pickedName);
    this.chosen = picked >= 0 ? picked : Math.max(0, functions.findIndex(({ verdict }) => verdict === worst));
    await this.trace(this.shown?.firstDiffering);
  }

  cancel(): void {
    this.tracing.abort();
    if (this.status !== "running") return;
    this.running.abort();
    this.status = "cancelled";
    this.comparison = this.error = this.traced = this.traces = undefined;
    this.onChange();
  }

  private async trace(index?: number[]): Promise<void> {
    this.tracing.abort();
    const { signal } = (this.tracing = new AbortController());
    this.traced = index;
    this.traces = undefined;
    this.onChange();
    const { comparison, chosen } = this;
    if (!index || !comparison || this.status !== "finished") return;
    try {
      const traces = await this.backend.trace({ run: comparison.run, function: chosen, index }, signal);
      if (signal.aborted) return;
      this.traces = traces;
      this.onChange();
    } catch (error) {
      if (signal.aborted) return;
      this.traced = undefined;
      return this.recover(error, comparison);
    }
    const after = this.traces.at(-1)?.trace;
    if (after) await Promise.all([...originsRead(after)].map(([input, origin]) => this.turn("inputs", input, origin)));
  }

  private async turn(side: Side, position: number, origin: number[]): Promise<void> {
    const { comparison, chosen, shown } = this;
    const value = side === "inputs" ? shown?.inputs[position] : shown?.sides[position]?.result;
    if (!comparison || !value || !isWithin(value.shape, origin)) return;
    this.wanted.set(value, origin);
    if (origin.join() === value.window.origin.join()) return;
    try {
      const window = await this.backend.window({ run: comparison.run, function: chosen, side, value: position, origin });
      if (this.wanted.get(value) === origin) value.window = window;
      this.onChange();
    } catch (error) {
      await this.recover(error, comparison);
    }
  }

  private async recover(error: unknown, asked: Comparison): Promise<void> {
    if (asked !== this.comparison || this.status !== "finished") return;
    if (error instanceof RunGone) return this.rerun();
    this.notice = messageOf(error);
    this.onChange();
  }
}
