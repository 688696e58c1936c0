// The state of the results panel for one target. It knows neither VS Code nor the page.
//
// An edit is recorded at once and starts a new run, which replaces any that is going. A run is two
// requests: a dry run, which quickly gives the inputs and finds typos, and then the real one. So the
// inputs on show follow the edits, however long the results take.
import { setTimeout as sleep } from "node:timers/promises";
import { type Attribute, type Cell, type Evaluation, isWithin, type Range, type RunError, type RunParams, type Value } from "../protocol";
import { type Backend, messageOf, RunGone } from "./backend";
import type { Edits } from "./edits";
import { Pages } from "./pages";
import type { Action, InputView, Status, View } from "./view";

export class PanelModel {
  private status: Status = "running";
  private running = new AbortController();
  private runEnded = Promise.resolve();

  /** The newest answer for the present edits and source: the dry run's, and then the real one's. */
  private current?: Evaluation;
  /** The real run on show, which stays while the next one is going. */
  private finished?: Evaluation;
  /** These outlast a run that fails before it has them all, so that their fields stay. */
  private inputs: Value[] = [];
  private attributes: Attribute[] = [];

  private readonly pages: Pages;
  private range?: Range;
  private traced?: Cell;
  private turnsToTrace = false;
  private error?: RunError;
  private notice?: string;
  private isSaving = false;

  constructor(
    private readonly backend: Backend,
    private title: string,
    private readonly edits: Edits,
    private readonly onChange: () => void,
  ) {
    this.pages = new Pages(backend);
  }

  get view(): View {
    return {
      title: this.title,
      range: this.range,
      status: this.status,
      inputs: this.inputs.map((value, position) => this.inputView(value, position)),
      attributes: this.attributes.map((attribute) => {
        const pick = this.edits.pickOf(attribute.name);
        return { ...attribute, value: pick ?? attribute.original ?? attribute.value, isPicked: pick !== undefined };
      }),
      outputs: this.finished,
      traced: this.traced,
      error: this.error,
      notice: this.notice,
      isEdited: !this.edits.isEmpty,
      isSaving: this.isSaving,
    };
  }

  /** Resolves once the action has had its effect, or a later one has taken over. It never rejects. */
  async perform(action: Action): Promise<void> {
    this.notice = undefined;
    switch (action.kind) {
      case "dismissNotice":
        this.onChange();
        return;
      case "cancel":
        this.cancel();
        return;
      case "save":
        return this.save();
      case "move":
        this.pages.turn(action.side, action.value, action.origin);
        return this.showPages();
      case "trace":
        this.traced = action.cell;
        this.turnsToTrace = true;
        if (action.cell) break;
        // Closing a trace is not worth a run.
        this.onChange();
        return;
      case "setInput":
        this.edits.setInput(action.input, action.text);
        break;
      case "setCell":
        this.edits.setCell(action);
        break;
      case "setAttribute":
        this.edits.setAttribute(action.name, action.text);
        break;
      case "reset":
        this.edits.clear();
        break;
      case "run":
        break;
    }
    return this.rerun();
  }

  /** For a change to anything that the run reads. The result on show is marked as old before the pause. */
  rerun(pauseMs = 0): Promise<void> {
    this.running.abort();
    this.running = new AbortController();
    this.status = "running";
    this.current = undefined;
    this.onChange();
    return (this.runEnded = this.run(pauseMs, this.running.signal));
  }

  cancel(): void {
    if (this.status !== "running") return;
    this.running.abort();
    this.status = "cancelled";
    this.finished = this.error = undefined;
    this.onChange();
  }

  private async run(pauseMs: number, signal: AbortSignal): Promise<void> {
    try {
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal });
      let evaluation = await this.request({ dryRun: true }, signal);
      if (!evaluation.error) {
        this.onChange();
        evaluation = await this.request({ trace: this.traced }, signal);
      }
      if (signal.aborted) return;
      this.finished = evaluation;
      if (evaluation.traceError !== undefined) {
        this.notice = evaluation.traceError;
        this.traced = undefined;
      }
    } catch (error) {
      if (signal.aborted) return;
      this.finished = undefined;
      this.error = { message: messageOf(error), notes: [] };
    }
    this.status = "finished";
    this.onChange();
  }

  /** Throws, and changes nothing on show, if the run has been replaced or cancelled. */
  private async request(how: Partial<RunParams>, signal: AbortSignal): Promise<Evaluation> {
    signal.throwIfAborted();
    const evaluation = await this.backend.evaluate({ ...this.edits.params, ...how }, signal);
    signal.throwIfAborted();
    if (evaluation.trace && this.turnsToTrace) {
      this.pages.turnToReads(evaluation.trace);
      this.turnsToTrace = false;
    }
    // Without its pages a run still shows, from the start of each value.
    await this.pages.fetchInto(evaluation).catch(() => undefined);
    signal.throwIfAborted();

    const { title, range, inputs, attributes, error } = (this.current = evaluation);
    this.title = title;
    this.range = range;
    this.error = error;
    this.inputs = error ? [...inputs, ...this.inputs.slice(inputs.length)] : inputs;
    if (error) {
      if (attributes.length >= this.attributes.length) this.attributes = attributes;
    } else {
      this.attributes = attributes;
      this.edits.dropNeedlessPicks(attributes);
      if (this.finished?.error) this.finished = undefined;
    }
    return evaluation;
  }

  private async showPages(): Promise<void> {
    const shown = this.current;
    try {
      if (shown) await this.pages.fetchInto(shown);
    } catch (error) {
      // A run that is going fetches its own pages.
      if (shown !== this.current || this.status === "running") return;
      if (error instanceof RunGone) return this.rerun();
      this.notice = messageOf(error);
    }
    this.onChange();
  }

  private async save(): Promise<void> {
    if (this.isSaving) return;
    this.isSaving = true;
    this.onChange();
    try {
      await this.saveWhenFinished().catch((error: unknown) => {
        if (!(error instanceof RunGone)) throw error;
        if (this.status === "finished") void this.rerun();
        return this.saveWhenFinished();
      });
    } catch (error) {
      this.notice = `Not saved: ${messageOf(error)}`;
    }
    this.isSaving = false;
    this.onChange();
  }

  /** What is saved is the run of everything that was typed before the click. */
  private async saveWhenFinished(): Promise<void> {
    while (this.status === "running") await this.runEnded;
    if (!this.finished) throw new Error(this.error?.message ?? "the run was cancelled");
    if (this.finished.cannotSave !== undefined) throw new Error(this.finished.cannotSave);
    await this.backend.save(this.finished.run);
  }

  private inputView(value: Value, position: number): InputView {
    const isCurrent = this.current?.inputs[position] === value;
    return {
      value,
      text: this.edits.textOf(position),
      // A cell outside the shape is kept, for when the shape grows again.
      cells: this.edits.cellsOf(position).filter(({ index }) => isWithin(value.shape, index)),
      lacksCells: !isCurrent || this.error !== undefined,
      isStale: !isCurrent && this.status !== "running",
    };
  }
}
