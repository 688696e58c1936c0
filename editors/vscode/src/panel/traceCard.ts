// How one element of a result came to be.
import type { Read, Trace } from "../protocol";
import { button, element, subscript } from "./dom";

const stepsShown = 256;

function readCell(read: Read): HTMLElement {
  const isCast = read.cast !== "" && read.castValue !== read.value;
  return element(
    "td",
    { title: read.cast },
    element("span", { className: "hint" }, `${read.operand}${read.index.length > 0 ? subscript(read.index) : ""} `),
    read.value,
    isCast && element("span", { className: "cast" }, ` → ${read.castValue}`),
  );
}

export function traceCard(trace: Trace): HTMLElement {
  const steps = trace.steps.slice(0, stepsShown);
  const reads = steps[0]?.reads ?? [];
  const heading = (text: string): HTMLElement => element("th", { scope: "col" }, text);
  const readHeading = ({ operand, cast }: Read): HTMLElement => heading(cast === "" ? operand : `${cast}(${operand})`);
  const total = (value: string): HTMLElement => element("td", { className: "total" }, value);
  const table = element(
    "table",
    {},
    element("tr", {}, heading(trace.loops.join(", ")), ...reads.map(readHeading), heading("value")),
    trace.initial !== "" &&
      element("tr", {}, element("td", { className: "hint", colSpan: reads.length + 1 }, "start"), total(trace.initial)),
    ...steps.map(({ point, reads, value }) =>
      element("tr", {}, element("td", { className: "hint" }, point.join(", ")), ...reads.map(readCell), total(value)),
    ),
  );
  return element(
    "figure",
    { className: "card trace" },
    element(
      "figcaption",
      {},
      element("strong", {}, `${trace.element} = ${trace.final}`),
      element("span", { className: "hint" }, trace.stepCount > steps.length ? `first ${steps.length} of ${trace.stepCount} steps` : ""),
      button("close-trace", "×", { kind: "trace" }, { className: "plain", ariaLabel: "Close the trace" }),
    ),
    element("div", { className: "scroller", id: "trace-scroller", tabIndex: 0 }, table),
  );
}
