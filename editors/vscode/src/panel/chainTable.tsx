// The ops that led to a traced element, from the last one back to the inputs.
import type { VNode } from "preact";
import type { Source, Trace } from "../protocol";
import { Button } from "./controls";

/** Within the button's own table, since a comparison shows two. */
function focusRow(button: HTMLElement, link: number): void {
  button.closest("tbody")?.rows[link]?.focus();
}

function SourceText({ element, value, link, origin }: Source): VNode {
  return (
    <>
      {element !== "" && <span class="hint">{`${element} `}</span>}
      {value}
      {origin !== "" && <span class="hint">{` (${origin})`}</span>}
      {link !== undefined && (
        <button class="plain link" title="Go to the row that computed it" onClick={({ currentTarget }) => focusRow(currentTarget, link)}>
          {`#${link + 1}`}
        </button>
      )}
    </>
  );
}

export function ChainTable({ trace }: { trace: Trace }): VNode {
  const hasLoops = trace.chain.some(({ iteration }) => iteration.length > 0);
  return (
    <div class="scroller chain" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {["#", "value", "op", ...(hasLoops ? ["iteration"] : []), "from"].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {trace.chain.map(({ element, value, op, range, iteration, sources, omittedSources }, position) => (
            <tr tabIndex={-1}>
              <td class="hint">{position + 1}</td>
              <td>
                <span class="hint">{`${element} `}</span>
                <strong>{value}</strong>
              </td>
              <td>
                <Button class="plain link" title="Show in the editor" sends={{ kind: "reveal", range }}>
                  {op}
                </Button>
              </td>
              {hasLoops && <td class="hint">{iteration.map((counter) => `${counter.variable} = ${counter.value}`).join(", ")}</td>}
              <td>
                {sources.map((source, n) => (
                  <>
                    {n > 0 && ", "}
                    <SourceText {...source} />
                  </>
                ))}
                {omittedSources > 0 && <span class="hint">{`, and ${omittedSources} more`}</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {trace.isChainCut && <p class="hint">The chain goes further back than is shown.</p>}
    </div>
  );
}
