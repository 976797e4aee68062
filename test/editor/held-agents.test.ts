import { expect, it } from 'vitest';
import { isAlive } from '../../src/host/alive.ts';
import { agentRepo, print, SUBMIT, waitFor, WORK } from '../support/agents.ts';
import { shows, useBoards } from './support/boards.ts';

const openBoard = useBoards();

const hook = (event: object) => `${print(event)} | workgate hook agent`;
const ASKS = hook({
  hook_event_name: 'PermissionRequest',
  tool_name: 'Bash',
  tool_input: { command: 'make <all>' },
});

it('shows agents that need input, ask for a person or reach a limit, and stops the queue round them', async () => {
  const repo = agentRepo({
    'implementer TASK-001': [
      `${ASKS}; echo "May I make it?"; ${waitFor('allowed')}; ${hook({ hook_event_name: 'UserPromptSubmit' })}; ${waitFor('written')}; ${WORK}; ${SUBMIT}`,
    ],
    'implementer TASK-002': [WORK],
    'implementer TASK-003': ['exit 75'],
    'implementer judge': [`${WORK}; ${SUBMIT}`],
  });
  const [asking, stubborn] = [repo.ready(), repo.ready()];
  // Notifications would cover the cards' buttons.
  const board = await openBoard(repo, { settings: { 'workgate.notifications': false } });
  const { editor } = board;

  await editor.command('Workgate: Run Queue');
  await shows(board.card(asking, 'active'), /Needs input[^]*May it use Bash: make <all>\?/);
  await shows(board.card(stubborn, 'active'), /Asks for a person[^]*sent back 3 times/);
  await board.button('Resume', board.card(stubborn)).waitFor();
  await board.button('Show agent', board.card(asking)).click();
  await shows(editor.terminal, 'May I make it?');

  await editor.command('Workgate: Stop Queue');
  await board.button('Run queue').waitFor();
  expect(isAlive(repo.live(asking).pid)).toBe(true);
  repo.write(repo.stage('allowed'), '');
  await shows(board.card(asking), 'Working');

  const limited = repo.ready();
  await board.card(limited, 'ready').waitFor();
  await editor.command('Workgate: Start Agent');
  await editor.pick(limited);
  await shows(board.card(limited, 'active'), 'Usage limit');
  await board.button('Hand over', board.card(limited)).click();
  await editor.pick('judge');
  await board.card(limited, 'review').waitFor();

  repo.write(repo.stage('written'), '');
  await board.card(asking, 'review').waitFor();
});
