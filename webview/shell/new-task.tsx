import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Reason } from '../../src/core/gate/reason';
import { holdsWords, PRIORITIES, type Draft, type RepositoryView } from '../../src/protocol';
import { Button, Field, Select, SmallButton } from '../controls';
import { ask } from '../channel';
import { revealCard } from '../navigate';
import { RefusalBox } from '../reasons';
import { board } from '../state/board';
import { announce, announceRefusal, WHOLE_BOARD } from '../state/feedback';
import { EMPTY_TASK, place, type TaskDraft } from '../state/place';
import { useStore } from '../state/store';
import { Dialog } from './dialog';

const SUGGESTIONS = 4;
const REFUSED = 'Cannot create the task';

function items(text: string, separator: RegExp): string[] {
  const parts = text.split(separator).map((part) => part.trim());
  return parts.filter(Boolean);
}

function toDraft(form: TaskDraft): Draft {
  return {
    title: form.title.trim(),
    criteria: items(form.criteria, /\n/),
    scope: items(form.scope, /\n/),
    dependsOn: items(form.dependsOn, /,/),
    role: form.role || undefined,
    priority: PRIORITIES.find((priority) => priority === form.priority),
  };
}

interface DependenciesProps {
  repo: string;
  value: string;
  onChange: (value: string) => void;
}

/** Ids between commas. What follows the last comma is also looked up by title. */
function Dependencies({ repo, value, onChange }: DependenciesProps): ReactNode {
  const cards = useStore(board, (data) => data.cards.sorted);
  const cut = value.lastIndexOf(',') + 1;
  const [chosen, typed] = [items(value.slice(0, cut), /,/), value.slice(cut).trim()];
  const holds = holdsWords(typed);
  const found = typed ? cards.filter((card) => card.repo === repo && holds(card.id, card.title)) : [];
  const suggested = found.filter(({ id }) => !chosen.includes(id) && id !== typed).slice(0, SUGGESTIONS);
  const choose = (id: string): void => {
    onChange(`${[...chosen, id].join(', ')}, `);
    document.getElementById('depends-on')?.focus();
  };
  return (
    <>
      <Field
        id="depends-on"
        label="Depends on"
        placeholder="An id, or words from a title"
        value={value}
        onChange={onChange}
      />
      <div className="steps">
        {suggested.map(({ key, id, title }) => (
          <SmallButton key={key} icon="add" onClick={() => choose(id)}>
            {id} {title}
          </SmallButton>
        ))}
      </div>
    </>
  );
}

export function NewTask({ repos }: { repos: RepositoryView[] }): ReactNode {
  const form = useStore(place, (at) => at.newTask);
  const filtered = useStore(place, (at) => at.filters.repo);
  const [reasons, setReasons] = useState<Reason[]>([]);
  const [sending, setSending] = useState(false);
  const repo = repos.find(({ id }) => id === (form.repo || filtered)) ?? repos[0];
  if (!repo) return null;

  const bind = (name: keyof TaskDraft): { value: string; onChange: (value: string) => void } => ({
    value: form[name],
    onChange: (value) => place.set({ newTask: { ...place.get().newTask, [name]: value } }),
  });
  const choices = (values: readonly string[]): [string, string][] => [
    ['', 'None'],
    ...values.map((value): [string, string] => [value, value]),
  ];
  const complete = form.title.trim() !== '' && !sending;

  const create = async (): Promise<void> => {
    setSending(true);
    const answer = await ask({ type: 'create', repo: repo.id, draft: toDraft(form) });
    setSending(false);
    setReasons(answer.reasons);
    if (answer.reasons.length > 0) {
      announceRefusal(WHOLE_BOARD, { heading: REFUSED, ...answer });
      return;
    }
    place.set({ newTask: EMPTY_TASK, dialog: undefined });
    announce('The task is in backlog.');
    if (answer.created) revealCard(answer.created);
  };
  const onKeyDown = ({ key, ctrlKey, metaKey, target }: KeyboardEvent): void => {
    const inTitle = (target as Element).id === 'task-title';
    if (key === 'Enter' && complete && (inTitle || ctrlKey || metaKey)) void create();
  };

  return (
    <Dialog title="New task" onKeyDown={onKeyDown}>
      <Field id="task-title" label="Title" autoFocus {...bind('title')} />
      <Field
        label="Acceptance criteria"
        placeholder="One a line, each something that a third party can check"
        rows={4}
        {...bind('criteria')}
      />
      <Field label="Scope" placeholder="One glob a line, such as src/owners/**" rows={2} {...bind('scope')} />
      <Dependencies repo={repo.id} {...bind('dependsOn')} />
      <div className="tool-row">
        {repos.length > 1 && (
          <Select
            label="Repository"
            options={repos.map(({ id, name }) => [id, name])}
            {...bind('repo')}
            value={repo.id}
          />
        )}
        <Select label="Role" options={choices(repo.roles)} {...bind('role')} />
        <Select label="Priority" options={choices(PRIORITIES)} {...bind('priority')} />
      </div>
      {reasons.length > 0 && <RefusalBox cardKey={WHOLE_BOARD} heading={REFUSED} reasons={reasons} />}
      <div className="buttons">
        <Button primary disabled={!complete} onClick={() => void create()}>
          Create task
        </Button>
      </div>
    </Dialog>
  );
}
