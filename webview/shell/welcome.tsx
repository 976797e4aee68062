import type { ReactNode } from 'react';
import type { ToHost, WorkspaceView } from '../../src/protocol';
import { Button, Icon, Note, SmallButton } from '../controls';
import { send } from '../channel';
import { LastRefusal, Sentence } from '../reasons';
import { WHOLE_BOARD } from '../state/feedback';
import { place } from '../state/place';

const command = (name: Extract<ToHost, { type: 'command' }>['name']) => () => send({ type: 'command', name });

function FirstStep({ hasFolder, trusted, absent }: WorkspaceView): ReactNode {
  const [label, name] = !hasFolder
    ? (['Open a folder', 'open-folder'] as const)
    : trusted
      ? ([
          absent?.[0]?.code === 'no-board' ? 'Check the board out' : 'Initialize a board',
          'initialize',
        ] as const)
      : (['Manage workspace trust', 'manage-trust'] as const);
  return (
    <Button primary onClick={command(name)}>
      {label}
    </Button>
  );
}

export function NoBoard({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const [why] = workspace.absent ?? [];
  return (
    <main className="welcome">
      <Icon name="project" />
      <h1>{why ? 'The board is not here' : 'No board here yet'}</h1>
      {why ? (
        <p>
          <Sentence text={`${why.message} ${why.fix}`} />
        </p>
      ) : (
        <p>
          A board is a <code>work/</code> folder of markdown tasks in your repository. Agents do the tasks,
          and nothing reaches done without passing checks and an independent review.
        </p>
      )}
      <div className="buttons">
        <FirstStep {...workspace} />
        <Button onClick={command('walkthrough')}>Open the walkthrough</Button>
      </div>
    </main>
  );
}

function Notice({
  icon,
  children,
  actions,
}: {
  icon: string;
  children: ReactNode;
  actions?: ReactNode;
}): ReactNode {
  return (
    <div className="notice">
      <Note icon={icon} tone={icon === 'warning' ? 'warning' : 'info'}>
        {children}
      </Note>
      {actions}
    </div>
  );
}

/** What holds for the whole board. */
export function Notices({
  workspace: { trusted, repos },
  empty,
}: {
  workspace: WorkspaceView;
  empty: boolean;
}): ReactNode {
  return (
    <section className="notices" aria-label="Notices" aria-live="polite">
      {!trusted && (
        <Notice
          icon="workspace-untrusted"
          actions={<SmallButton onClick={command('manage-trust')}>Manage workspace trust</SmallButton>}
        >
          <strong>Restricted Mode.</strong> The board is read-only: Workgate runs no git, check or agent here.
        </Notice>
      )}
      {repos.flatMap(({ id, name, notices }) =>
        notices.map(({ message, fix }, index) => (
          <Notice key={`${id} ${index}`} icon="warning">
            {repos.length > 1 && <strong>{name}: </strong>}
            <Sentence text={`${message} ${fix}`} />
          </Notice>
        )),
      )}
      {trusted && empty && (
        <Notice
          icon="lightbulb"
          actions={
            <>
              <SmallButton primary onClick={() => place.set({ dialog: 'new-task' })}>
                Write the first task
              </SmallButton>
              <SmallButton onClick={command('plan')}>Plan with an agent</SmallButton>
            </>
          }
        >
          This board has no tasks yet.
        </Notice>
      )}
      <LastRefusal cardKey={WHOLE_BOARD} />
    </section>
  );
}
