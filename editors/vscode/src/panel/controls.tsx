// The page's small parts. Preact makes text nodes of strings, so nothing that a user wrote is read as markup.
import type { ButtonHTMLAttributes, ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PageMessage } from "../model/view";

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };
const host = acquireVsCodeApi();

export function send(message: PageMessage): void {
  host.postMessage(message);
}

/** A double click counts once. */
export function Button({ sends, ...attributes }: { sends: PageMessage } & ButtonHTMLAttributes): VNode {
  return <button {...attributes} onClick={({ detail }) => detail < 2 && send(sends)} />;
}

type FieldProps = { text: string; onCommit: (text: string) => void } & InputHTMLAttributes;

/** A text field that a new view leaves alone while the user is typing in it. */
export function Field({ text, onCommit, ...attributes }: FieldProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (field.current && !isTyping.current) field.current.value = text;
  }, [text]);
  const commit = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (isTyping.current) onCommit(currentTarget.value);
    isTyping.current = false;
  };
  return <input {...attributes} ref={field} spellcheck={false} onInput={() => (isTyping.current = true)} onChange={commit} onBlur={commit} />;
}

export function Section({ title, hint, children }: { title: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <section id={title.toLowerCase()}>
      <h2>
        {title}
        <span class="hint">{hint}</span>
      </h2>
      <div class="cards">{children}</div>
    </section>
  );
}

export function subscript(index: number[]): string {
  return `[${index.join(", ")}]`;
}
