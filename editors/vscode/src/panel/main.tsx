// The results panel's page. It draws the model's view, and keeps only the focus and unfinished typing.
import { render, type VNode } from "preact";
import type { Update, View } from "../model/view";
import { ComparePage } from "./comparePage";
import { Section, send } from "./controls";
import { Header } from "./header";
import { cellsRead, TraceCard } from "./traceCard";
import { InputCard, ValueCard } from "./valueCard";

function Page(view: View): VNode {
  const { status, inputs, outputs, traced, error } = view;
  const trace = traced && outputs?.trace;
  const tracedOf = (position: number): Set<string> => new Set(traced?.result === position ? [traced.index.join()] : []);
  return (
    <main aria-busy={status === "running"}>
      <Header {...view} />
      {status === "running" && !outputs && <p class="hint while-busy">Running…</p>}
      {outputs && outputs.results.length > 0 && (
        <Section title="Results" hint="Select a cell to see how it was computed">
          {outputs.results.map((value, position) => (
            <ValueCard side="results" position={position} value={value} marked={tracedOf(position)} />
          ))}
          {trace && <TraceCard trace={trace} />}
        </Section>
      )}
      {inputs.length > 0 && (
        <Section title="Inputs" hint="Select a cell to change it">
          {inputs.map((input, position) => (
            <InputCard input={input} position={position} marked={cellsRead(trace, position)} error={error} />
          ))}
        </Section>
      )}
      {outputs && outputs.printed !== "" && (
        <Section title="Printed">
          <pre class="card">{outputs.printed}</pre>
        </Section>
      )}
    </main>
  );
}

// A click first ends an edit, whose answer can move what is under the pointer. So drawing waits for the release.
let isPressed = false;
let newest: Update | undefined;

function draw(): void {
  if (!newest || isPressed) return;
  render(newest.page === "evaluate" ? <Page key={newest.session} {...newest.view} /> : <ComparePage key={newest.session} {...newest.view} />, document.body);
}

window.addEventListener("message", ({ data }: MessageEvent<Update>) => {
  if (data.session !== newest?.session) window.scrollTo(0, 0);
  newest = data;
  draw();
});
window.addEventListener("pointerdown", ({ target, button }) => {
  isPressed = button === 0 && target instanceof Element && target.closest("button, td") !== null;
});
for (const event of ["pointerup", "pointercancel", "blur"]) {
  window.addEventListener(event, () => {
    isPressed = false;
    setTimeout(draw);
  });
}
window.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && newest?.view.traced) send({ kind: "trace" });
});
send({ kind: "ready" });
