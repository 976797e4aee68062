import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Icon } from '../controls';
import { feedback, type Section } from '../state/feedback';
import { useStore } from '../state/store';

interface Props {
  name: Section;
  title: string;
  summary?: string;
  /** Holds until the user folds or unfolds it. */
  startsOpen: boolean;
  children: ReactNode;
}

export function PaneSection({ name, title, summary, startsOpen, children }: Props): ReactNode {
  const toggle = useRef<HTMLButtonElement>(null);
  const [chosen, setChosen] = useState<boolean>();
  const called = useStore(feedback, ({ focusSection }) => focusSection === name);
  if (called && !chosen) setChosen(true);
  const open = chosen ?? startsOpen;

  useEffect(() => {
    if (!called) return;
    toggle.current?.focus();
    // scrollIntoView would also scroll the editor's own frames round the view.
    if (name !== 'gate')
      toggle.current?.closest('.pane-scroller')?.scrollTo({ top: toggle.current.offsetTop });
    feedback.set({ focusSection: undefined });
  }, [called, name]);

  return (
    <section className="pane-section" data-section={name}>
      <h3>
        <button ref={toggle} type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          {title} {summary && <span className="muted">{summary}</span>}
        </button>
      </h3>
      {open && <div className="pane-section-body">{children}</div>}
    </section>
  );
}
