// Stands in for gh, as its manual describes it: the flags, the JSON fields, the output and the exit codes.
// It keeps its pull requests, workflows and runs in the JSON file that FAKE_GH names.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const state = JSON.parse(readFileSync(process.env.FAKE_GH, 'utf8'));

function fail(message, code = 1) {
  console.error(message);
  process.exit(code);
}

function flags(...names) {
  const options = Object.fromEntries(
    names.map((name) => [name, { type: name === 'draft' ? 'boolean' : 'string' }]),
  );
  return parseArgs({ args: process.argv.slice(4), options, allowPositionals: true });
}

const bodyOf = (values) =>
  values.body ?? readFileSync(values['body-file'] === '-' ? 0 : values['body-file'], 'utf8');

function print(items, { json, limit = 20 }, known) {
  const fields = json.split(',');
  const unknown = fields.find((field) => !known.split(' ').includes(field));
  if (unknown) fail(`Unknown JSON field: "${unknown}"`);
  const picked = items
    .slice(0, Number(limit))
    .map((item) => Object.fromEntries(fields.map((key) => [key, item[key]])));
  console.log(JSON.stringify(picked));
}

const openFor = ({ head, base }) =>
  state.pulls.filter(
    (pull) =>
      pull.state === 'OPEN' && (!head || pull.headRefName === head) && (!base || pull.baseRefName === base),
  );

const COMMANDS = {
  'pr create'() {
    const { values } = flags('draft', 'head', 'base', 'title', 'body', 'body-file');
    if (!values.title) fail('must provide `--title` and `--body` when not running interactively');
    for (const branch of [values.head, values.base]) {
      if (execFileSync('git', ['ls-remote', 'origin', `refs/heads/${branch}`]).length === 0)
        fail(`pull request create failed: ${branch} is not a branch`);
    }
    const [open] = openFor(values);
    if (open) fail(`a pull request for branch "${values.head}" already exists:\n${open.url}`);
    const number = state.pulls.length + 1;
    const url = `https://github.example/acme/shop/pull/${number}`;
    const branches = { headRefName: values.head, baseRefName: values.base };
    const text = { title: values.title, body: bodyOf(values) };
    state.pulls.push({ number, url, state: 'OPEN', isDraft: Boolean(values.draft), ...branches, ...text });
    console.log(url);
  },
  'pr edit'() {
    const { values, positionals } = flags('title', 'body', 'body-file');
    const pull =
      state.pulls.find(({ number }) => String(number) === positionals[0]) ?? fail('no pull requests found');
    pull.body = bodyOf(values);
    console.log(pull.url);
  },
  'pr list'() {
    const { values } = flags('state', 'head', 'base', 'limit', 'json');
    print(openFor(values), values, 'baseRefName body headRefName isDraft number state title url');
  },
  'workflow list'() {
    if (state.workflows.length > 0)
      print(state.workflows, flags('limit', 'json').values, 'id name path state');
  },
  'run list'() {
    const { values } = flags('workflow', 'limit', 'json');
    const runs = state.runs.filter((run) => String(run.workflowDatabaseId) === values.workflow);
    print(runs, values, 'conclusion createdAt headBranch status url workflowDatabaseId');
  },
};

if (state.loggedOut) fail('To get started with GitHub CLI, please run:  gh auth login', 4);
(COMMANDS[process.argv.slice(2, 4).join(' ')] ?? (() => fail('unknown command')))();
writeFileSync(process.env.FAKE_GH, JSON.stringify(state));
