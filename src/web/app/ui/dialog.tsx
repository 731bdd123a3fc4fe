import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  class: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog. The browser traps the focus, closes it on Esc, and gives the focus back. */
export function Dialog({ label, class: name, onClose, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current as HTMLDialogElement;
    const closeFromBackdrop = (event: Event): void => {
      if (event.target === dialog) onClose();
    };
    dialog.addEventListener("mousedown", closeFromBackdrop);
    dialog.showModal();
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={element} class={name} aria-label={label} onCancel={onClose}>
      {children}
    </dialog>
  );
}
