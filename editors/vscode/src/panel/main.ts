// The results panel's page. It draws whatever view the extension sends, and keeps nothing.
import type { Update, View } from "../messages";
import type { Attribute, Evaluation } from "../protocol";
import { button, type Child, element, send } from "./dom";
import { pendingFocus } from "./grid";
import { traceCard } from "./traceCard";
import { valueCard } from "./valueCard";

function attributeControl({ name, value, choices }: Attribute): HTMLElement {
  const common = {
    id: `attribute-${name}`,
    onchange: (): void => send({ kind: "setAttribute", name, value: control.value }),
  };
  const options = choices.map((choice) => element("option", { selected: choice === value }, choice));
  const control = choices.length > 0 ? element("select", common, ...options) : element("input", { ...common, value, size: 8 });
  return element("label", {}, element("code", {}, name), control);
}

function header({ evaluation, isEdited }: View): HTMLElement {
  return element(
    "header",
    {},
    element("h1", {}, button("title", evaluation?.title ?? "Evaluate", { kind: "reveal" }, { className: "plain", title: "Show in the editor" })),
    ...(evaluation?.attributes ?? []).map(attributeControl),
    element(
      "div",
      { className: "actions" },
      button("cancel", "Cancel", { kind: "cancel" }, { className: "secondary while-busy" }),
      isEdited && button("reset", "Reset", { kind: "reset" }, { className: "secondary" }),
      button("save", "Save as test", { kind: "save" }, {
        disabled: evaluation?.canSave !== true,
        title: evaluation?.canSave
          ? "Write this run into the source, as an 'oplens: run' comment with its --expect"
          : "This needs a finished run that a comment can describe; an op with a region has none",
      }),
    ),
  );
}

function banners({ evaluation, notice }: View): Child[] {
  const banner = (className: string, ...content: Child[]): HTMLElement => element("p", { className, role: "alert" }, ...content);
  const error = evaluation?.error;
  return [
    notice && banner(notice.isError ? "banner error" : "banner", notice.text),
    error && banner("banner error", error.message, error.range && button("show-error", "Show", { kind: "reveal" }, { className: "plain link" })),
    ...(evaluation?.mismatches ?? []).map((mismatch) => banner("banner warning", mismatch)),
  ];
}

function section(id: string, title: string, hint: string, cards: HTMLElement[]): Child {
  const heading = element("h2", {}, title, element("span", { className: "hint" }, hint));
  return cards.length > 0 && element("section", { id }, heading, element("div", { className: "cards" }, ...cards));
}

function sections(evaluation: Evaluation, { traced, givenInputs }: View): Child[] {
  const { trace, printed } = evaluation;
  const reads = trace?.steps.flatMap((step) => step.reads) ?? [];
  const results = evaluation.results.map((value, position) => {
    const marked = new Set(trace && traced?.result === position ? [traced.index.join()] : []);
    return valueCard({ side: "results", position, value, marked });
  });
  const inputs = evaluation.inputs.map((value, position) => {
    const marked = new Set(reads.filter((read) => read.input === position).map((read) => read.index.join()));
    return valueCard({ side: "inputs", position, value, marked }, givenInputs[position]);
  });
  return [
    section("results", "Results", "Select a cell to see how it was computed", trace ? [...results, traceCard(trace)] : results),
    section("inputs", "Inputs", "Select a cell to change it", inputs),
    section("printed", "Printed", "", printed === "" ? [] : [element("pre", { className: "card" }, printed)]),
  ];
}

/** Keeps the focus and the scroll positions, by the ids of the elements. */
function redraw(view: View): void {
  const focused = pendingFocus.id ?? (document.hasFocus() ? document.activeElement?.id : undefined);
  pendingFocus.id = undefined;
  const scrolled = [...document.querySelectorAll(".scroller")].map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
  const content = view.evaluation ? sections(view.evaluation, view) : [];
  document.querySelector("main")?.replaceWith(element("main", {}, header(view), ...banners(view), ...content));
  for (const { id, scrollLeft, scrollTop } of scrolled) document.getElementById(id)?.scrollTo(scrollLeft, scrollTop);
  if (focused) document.getElementById(focused)?.focus();
}

window.addEventListener("message", ({ data }: MessageEvent<Update>) => {
  document.body.ariaBusy = String(data.kind === "busy");
  if (data.kind === "view") redraw(data.view);
});
window.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && document.querySelector(".trace")) send({ kind: "trace" });
});
redraw({ givenInputs: [], isEdited: false });
send({ kind: "ready" });
