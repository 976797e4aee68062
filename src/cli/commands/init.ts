import { Option } from 'commander';
import { init, type Initialized } from '../../actions/init';
import { uninstall, type Uninstalled } from '../../actions/uninstall';
import { BOARD_BRANCH, CONFIG_PATH } from '../../core/paths';
import { plural, some } from '../../core/words';
import { bundledPacks } from '../../host/scaffold/packs';
import { repeated } from '../arguments';
import type { Define } from '../cli';
import { table } from '../describe';

interface Options {
  pack?: string[];
  ci?: true;
  land?: 'pr';
  base?: string;
  uninstall?: true;
}

const OPENINGS = {
  created: 'Created a board',
  adopted: 'Adopted the board',
  refreshed: 'Refreshed the board',
};

function describeInit({
  board,
  root,
  config,
  created,
  updated,
  kept,
  staged,
  chained,
  warnings,
}: Initialized): string {
  const checks = config.checks.map(({ run }, index) => [index === 0 ? 'Checks' : '', run]);
  const files = [`${created.length} created`, `${updated.length} updated`];
  const rows = [
    ...(checks.length > 0
      ? checks
      : [['Checks', `none found. Add some to ${CONFIG_PATH}, or a person attests each task`]]),
    ['Setup', config.setup ?? ''],
    ['Packs', config.packs.join(', ')],
    [
      'Lands',
      config.land === 'pr' ? `by pull request to ${config.base ?? ''}; the board is on ${BOARD_BRANCH}` : '',
    ],
    ['Git hooks', chained === undefined ? 'installed' : `installed, beside yours in ${chained}`],
    ['Agent hooks', 'installed. Codex asks once to review them, and skips them until then'],
    ['Files', files.join(', ')],
    ['Kept as yours', some(kept)],
  ];
  const them = staged.length === 1 ? 'it' : 'them';
  const commit =
    config.land === 'pr'
      ? `Send ${them} in a pull request`
      : `Commit ${them}: git commit -m "Set up Workgate"`;
  const next = [
    ...warnings.map((warning) => `! ${warning}`),
    ...(staged.length > 0 ? [`${plural(staged.length, 'file is', 'files are')} staged. ${commit}`] : []),
    ...(config.land === 'pr' ? ['Share the board: workgate sync'] : []),
    ...(board === 'created' ? ['Add a task: workgate new "TITLE" --criterion "TEXT" --scope "src/**"'] : []),
  ];
  const facts = table(
    rows.filter(([, value]) => value).map(([name = '', value = '']) => [`  ${name}`, value]),
  );
  return [`${OPENINGS[board]} in ${root}.`, facts, next.join('\n')].filter(Boolean).join('\n\n');
}

function describeUninstall({ hadGitHooks, changed, warnings }: Uninstalled): string {
  return [
    hadGitHooks ? 'Removed the git hooks.' : 'No git hooks were installed.',
    ...(changed.length > 0 ? [`Removed the agent hooks from ${changed.join(', ')}.`] : []),
    ...warnings.map((warning) => `! ${warning}`),
    'The board is as it was. `workgate init` puts the hooks back.',
  ].join('\n');
}

export const define: Define = (command, cli) => {
  command
    .description('create, adopt or refresh a board, and install the hooks')
    .option(
      '--pack <name|folder>',
      `add roles, rules and checks: ${bundledPacks().join(', ')}, or a folder`,
      repeated,
    )
    .option('--ci', 'write a GitHub Actions workflow that runs the audit')
    .addOption(new Option('--land <mode>', 'for a protected main: land by pull request').choices(['pr']))
    .addOption(
      new Option('--base <remote/branch>', 'the protected branch, such as origin/main').implies({
        land: 'pr',
      }),
    )
    .addOption(
      new Option('--uninstall', 'remove the git and agent hooks, and keep the board').conflicts([
        'pack',
        'ci',
        'land',
        'base',
      ]),
    )
    .action(async ({ pack, ci, land, base, uninstall: removes }: Options) => {
      if (removes) {
        cli.report(await uninstall(cli.context), describeUninstall);
        return;
      }
      const options = { packs: pack, cwd: process.cwd(), ci, pullRequests: land && { base } };
      cli.report(await init(cli.context, options), describeInit);
    });
};
