// A function before and after a pass: the verdict, both results with the cells that differ, and their traces.
import type { VNode } from "preact";
import type { CompareView } from "../model/view";
import type { ComparedFunction, ComparedSide } from "../protocol";
import { Button, Section } from "./controls";
import { Located, Notices, Title } from "./header";
import { cellsRead, TraceCard } from "./traceCard";
import { ValueCard } from "./valueCard";

const tones = { differs: "error", unknown: "warning", close: "", same: "fine" };

function FunctionList({ functions, chosen }: CompareView): VNode {
  return (
    <nav aria-label="Functions">
      {functions.map(({ name, verdict }, position) => (
        <Button id={`function-${position}`} class={`chip ${tones[verdict]}`} aria-pressed={position === chosen} sends={{ kind: "choose", function: position }}>
          {`@${name}: ${verdict}`}
        </Button>
      ))}
    </nav>
  );
}

function Verdict({ name, verdict, reason, notes }: ComparedFunction): VNode {
  return (
    <div id="verdict" class={`banner outcome ${tones[verdict]}`}>
      <strong>{`@${name}: ${verdict}. `}</strong>
      {reason}
      {notes.map((note) => (
        <p class="note">
          <Located {...note} />
        </p>
      ))}
    </div>
  );
}

interface SideProps {
  side: ComparedSide;
  position: number;
  traced?: number[];
}

function SideColumn({ side: { title, range, result, error, printed }, position, traced }: SideProps): VNode {
  return (
    <div class="side" id={position === 0 ? "before" : "after"}>
      <h3>
        <Button class="plain" title={`${title}. Show line ${range.start.line + 1} in the editor`} sends={{ kind: "reveal", range }}>
          {title}
        </Button>
        <Button class="plain link" title="Run this side alone, starting from these inputs" sends={{ kind: "evaluate", side: position }}>
          Evaluate
        </Button>
      </h3>
      {result && <ValueCard side="results" position={position} value={result} marked={new Set(traced ? [traced.join()] : [])} />}
      {error && (
        <p class="banner error">
          <Located {...error} />
        </p>
      )}
      {printed !== "" && <pre class="card">{printed}</pre>}
    </div>
  );
}

/** Keeps the same cells in view on both sides. Only the side in use leads, or the two would pull at each other. */
function scrollTogether({ target }: Event): void {
  if (!(target instanceof HTMLElement) || !target.matches("#results .scroller:is(:hover, :focus-within)")) return;
  for (const other of document.querySelectorAll("#results .scroller")) {
    if (other !== target && !other.matches(":hover")) other.scrollTo(target.scrollLeft, target.scrollTop);
  }
}

export function ComparePage(view: CompareView): VNode {
  const { title, range, status, functions, chosen, traced, traces, error } = view;
  const shown = functions[chosen];
  const count = shown?.differingCount ?? 0;
  const differing = count === 0 ? "" : `${count} ${count === 1 ? "cell differs" : "cells differ"}. `;
  const hasResults = shown?.sides.some(({ result }) => result) === true;
  const readOf = (position: number): Set<string> => new Set(traces?.flatMap(({ trace }) => [...cellsRead(trace, position)]));
  return (
    <main aria-busy={status === "running"} onScrollCapture={scrollTogether}>
      <header>
        <Title title={title} range={range} />
        <div class="actions">
          <Button id="cancel" class="secondary while-busy" sends={{ kind: "cancel" }}>
            Cancel
          </Button>
        </div>
        {functions.length > 1 && <FunctionList {...view} />}
        <div class="banners" role="alert">
          <Notices {...view} />
          {error !== undefined && <p id="error" class="banner error outcome">{error}</p>}
          {shown && <Verdict {...shown} />}
        </div>
      </header>
      {status === "running" && !shown && <p class="hint while-busy">Comparing…</p>}
      {shown && (
        <Section title="Results" hint={hasResults ? `${differing}Select a cell to see how each side computed it` : ""}>
          {shown.sides.map((side, position) => (
            <SideColumn key={`${chosen}-${position}`} {...{ side, position, traced }} />
          ))}
        </Section>
      )}
      {shown && traces && (
        <Section title="Traces">
          {traces.map(({ trace, error: reason = "" }, position) => (
            <div id={`trace-${position}`} class="side wide">
              <h3>{shown.sides[position]?.title}</h3>
              {trace ? <TraceCard trace={trace} /> : <p class="hint">{`No trace: ${reason}.`}</p>}
            </div>
          ))}
        </Section>
      )}
      {shown && shown.inputs.length > 0 && (
        <Section title="Inputs" hint={shown.verdict === "differs" ? "The smallest found that show it" : "One of those that were tried"}>
          {shown.inputs.map((value, position) => (
            <ValueCard side="inputs" isReadOnly {...{ position, value }} marked={readOf(position)} />
          ))}
        </Section>
      )}
    </main>
  );
}
