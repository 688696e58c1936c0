import { type Evaluation, isSameIndex, isWithin, originsRead, type Side, type Trace } from "../protocol";
import type { Backend } from "./backend";

/** Which window of each value the user has turned to, so that a new run shows the same part. */
export class Pages {
  private readonly origins: Record<Side, Map<number, number[]>> = { inputs: new Map(), results: new Map() };

  constructor(private readonly backend: Backend) {}

  turn(side: Side, value: number, origin: number[]): void {
    this.origins[side].set(value, origin);
  }

  /** Turns each input to the first cell that the trace read. */
  turnToReads(trace: Trace): void {
    for (const [input, origin] of originsRead(trace)) this.turn("inputs", input, origin);
  }

  /** Puts those windows into the evaluation, also the ones that the user turns to meanwhile. */
  async fetchInto(evaluation: Evaluation): Promise<void> {
    for (const side of ["inputs", "results"] as const) {
      for (const [value, origin] of this.origins[side]) {
        const shown = evaluation[side][value];
        if (!shown || !isWithin(shown.shape, origin) || isSameIndex(origin, shown.window.origin)) continue;
        const window = await this.backend.window({ run: evaluation.run, side, value, origin });
        if (this.origins[side].get(value) === origin) shown.window = window;
        return this.fetchInto(evaluation);
      }
    }
  }
}
