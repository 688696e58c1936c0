// What stays in view: the target, its attributes, the buttons, and what went wrong.
import type { VNode } from "preact";
import type { AttributeView, View } from "../model/view";
import type { Message } from "../protocol";
import { Button, Field, send } from "./controls";

function AttributeControl({ name, label, value, choices, isPicked }: AttributeView): VNode {
  const id = `attribute-${name}`;
  const pick = (text: string): void => send({ kind: "setAttribute", name, text });
  return (
    <span class="attribute">
      <label>
        <code>{label}</code>
        {choices.length > 0 ? (
          <select id={id} value={value} onChange={({ currentTarget }) => pick(currentTarget.value)}>
            {choices.map((choice) => (
              <option value={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <Field id={id} size={8} text={value} onCommit={pick} />
        )}
      </label>
      {isPicked && (
        <Button class="plain" title="Follow the source again" aria-label={`Undo ${label}`} sends={{ kind: "setAttribute", name, text: "" }}>
          ↺
        </Button>
      )}
    </span>
  );
}

export function Located({ message, range }: Message): VNode {
  return (
    <>
      {range && (
        <Button class="plain link" title="Show in the editor" sends={{ kind: "reveal", range }}>
          {`Line ${range.start.line + 1}`}
        </Button>
      )}
      {message}
    </>
  );
}

export function Title({ title, range }: Pick<View, "title" | "range">): VNode {
  return (
    <h1>
      <Button id="title" class="plain" title="Show in the editor" sends={{ kind: "reveal", range }}>
        {title}
        {range && <span class="hint">{` line ${range.start.line + 1}`}</span>}
      </Button>
    </h1>
  );
}

export function Notices({ status, notice }: Pick<View, "status" | "notice">): VNode {
  return (
    <>
      {status === "cancelled" && (
        <p class="banner">
          Cancelled, so there are no results.
          <Button id="run" class="plain link" sends={{ kind: "run" }}>
            Run again
          </Button>
        </p>
      )}
      {notice !== undefined && (
        <p id="notice" class="banner">
          {notice}
          <Button class="plain link" sends={{ kind: "dismissNotice" }}>
            Dismiss
          </Button>
        </p>
      )}
    </>
  );
}

function Banners(view: View): VNode {
  const { error, outputs } = view;
  return (
    <div class="banners" role="alert">
      <Notices {...view} />
      {error && (
        <div id="error" class="banner error outcome">
          <Located {...error} />
          {error.notes.map((note) => (
            <p class="note">
              <Located {...note} />
            </p>
          ))}
        </div>
      )}
      {outputs?.mismatches.map((mismatch) => <p class="banner warning outcome">{mismatch}</p>)}
    </div>
  );
}

export function Header(view: View): VNode {
  const { title, range, attributes, outputs, error, isEdited, isSaving } = view;
  const cannotSave = error ? undefined : outputs?.cannotSave;
  return (
    <header>
      <Title title={title} range={range} />
      {attributes.map((attribute) => (
        <AttributeControl key={attribute.name} {...attribute} />
      ))}
      <div class="actions">
        <Button id="cancel" class="secondary while-busy" sends={{ kind: "cancel" }}>
          Cancel
        </Button>
        <Button id="reset" class="secondary" aria-disabled={!isEdited} sends={{ kind: "reset" }}>
          Reset
        </Button>
        {/* Never really disabled: the click may also end the edit that makes the run fit to save. */}
        <Button
          id="save"
          title="Write this run into the source, as an 'oplens: run' comment with its --expect"
          aria-disabled={isSaving || !outputs || outputs.cannotSave !== undefined}
          sends={{ kind: "save" }}
        >
          {outputs?.updatesComment ? "Update test" : "Save as test"}
        </Button>
      </div>
      {cannotSave !== undefined && <p id="cannot-save" class="hint outcome">{`No test to save: ${cannotSave}.`}</p>}
      <Banners {...view} />
    </header>
  );
}
