// A button that opens a sheet over the page.

import type { FunctionComponent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

type Contents = FunctionComponent<{ close: () => void }>;

interface Props {
  title: string;
  /** The first chart does not wait for what few visitors open. */
  load: () => Promise<Contents>;
}

const Missing: Contents = () => <p>This could not be loaded. Reload the page while online.</p>;

/** Firefox leaves a link where it is if any of it shows, even with the rest under the bar. */
function reveal({ target }: Event): void {
  if (target instanceof Element && target.matches("a:focus-visible")) {
    target.scrollIntoView({ block: "nearest" });
  }
}

export function Dialog({ title, load }: Props) {
  const [open, setOpen] = useState<{ Contents: Contents } | null>(null);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const show = async () => setOpen({ Contents: await load().catch(() => Missing) });
  const close = () => dialog.current?.close();
  useLayoutEffect(() => {
    if (!open) return;
    dialog.current?.showModal();
    dialog.current?.addEventListener("focusin", reveal);
    // Back changes the page beneath it.
    addEventListener("popstate", close);
    return () => removeEventListener("popstate", close);
  }, [open]);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={show}>
        {title}
      </button>
      {open && (
        <dialog ref={dialog} aria-labelledby={id} closedby="any" onClose={() => setOpen(null)}>
          <div class="bar">
            <h2 id={id}>{title}</h2>
            <button type="button" onClick={close}>
              Close
            </button>
          </div>
          <open.Contents close={close} />
        </dialog>
      )}
    </>
  );
}
