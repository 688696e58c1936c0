// How one element of a result came to be.
import type { VNode } from "preact";
import { inputCellsOf, type Read, type Trace } from "../protocol";
import { ChainTable } from "./chainTable";
import { Button, subscript } from "./controls";

const stepsShown = 256;

function ReadCell({ operand, index, value, cast, castValue }: Read): VNode {
  return (
    <td title={cast}>
      <span class="hint">{`${operand}${index.length > 0 ? subscript(index) : ""} `}</span>
      {value}
      {cast !== "" && castValue !== value && <span class="cast">{` → ${castValue}`}</span>}
    </td>
  );
}

/** The cells of one input that a trace read, as `index.join()`. */
export function cellsRead(trace: Trace | undefined, position: number): Set<string> {
  const reads = trace ? inputCellsOf(trace) : [];
  return new Set(reads.filter(({ input }) => input === position).map(({ index }) => index.join()));
}

export function TraceCard({ trace }: { trace: Trace }): VNode {
  const steps = trace.steps.slice(0, stepsShown);
  const operands = (steps[0]?.reads ?? []).map(({ operand, cast }) => (cast === "" ? operand : `${cast}(${operand})`));
  return (
    <figure class="card trace">
      <figcaption>
        <strong>{`${trace.element} = ${trace.final}`}</strong>
        {trace.stepCount > steps.length && <span class="hint">{`first ${steps.length} of ${trace.stepCount} steps`}</span>}
        <Button class="plain close-trace" aria-label="Close the trace" sends={{ kind: "trace" }}>
          ×
        </Button>
      </figcaption>
      {trace.origin !== "" && <p class="origin hint">{trace.origin}</p>}
      <div class="scroller" key={trace.element} tabIndex={0} hidden={steps.length === 0}>
        <table>
          <thead>
            <tr>
              {[trace.loops.join(", "), ...operands, "value"].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {trace.initial !== "" && (
              <tr>
                <td class="hint" colSpan={operands.length + 1}>
                  start
                </td>
                <td class="total">{trace.initial}</td>
              </tr>
            )}
            {steps.map(({ point, reads, value }) => (
              <tr>
                <td class="hint">{point.join(", ")}</td>
                {reads.map((read) => (
                  <ReadCell {...read} />
                ))}
                <td class="total">{value}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {trace.chain.length > 0 && <ChainTable key={`chain of ${trace.element}`} trace={trace} />}
    </figure>
  );
}
