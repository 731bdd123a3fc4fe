import { type ComponentChildren, createPortal } from "preact";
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
      const holdsTyping = [...dialog.querySelectorAll<HTMLInputElement>("form :is(input, textarea)")].some(
        (field) => field.value !== field.defaultValue,
      );
      if (event.target === dialog && !holdsTyping) onClose();
    };
    dialog.addEventListener("mousedown", closeFromBackdrop);
    dialog.showModal();
    return () => dialog.close();
  }, []);
  // What opens it may be hidden, as the sidebar is in a narrow window.
  return createPortal(
    <dialog ref={element} class={name} aria-label={label} onCancel={onClose}>
      {children}
    </dialog>,
    document.body,
  );
}
