import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { builtinModules } from 'node:module';
import ts from 'typescript-eslint';

const inward = 'Imports point inward: front ends, then actions, then host, then core.';
const layers = (...names) => ({ regex: `^(\\.\\./)+(src/)?(${names.join('|')})(/|$)`, message: inward });
const packages = (names, message) => ({ regex: `^(${names.join('|')})(/|$)`, message });
const editor = packages(['vscode'], 'Only src/extension talks to the editor.');
const outside = packages(
  ['node:(?!crypto$).*', 'simple-git', 'chokidar', ...builtinModules],
  'This layer is pure: no files, processes or clock.',
);
const toolkit = packages(
  ['@vscode/webview-ui-toolkit'],
  'The toolkit is archived: use webview/controls.tsx.',
);
const coreValues = {
  regex: '/src/core/',
  allowTypeImports: true,
  message: 'The webview takes only types from the core.',
};
const frontEnds = ['cli', 'mcp', 'hooks', 'extension'];
const notInWebview = [editor, outside, coreValues, layers('host', 'actions', ...frontEnds)];

const forbid = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

export default ts.config(
  { ignores: ['dist', 'out', '.cache', '.vscode-test', 'test-results', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-undef': 'off' } },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  forbid(['src/core/**', 'src/protocol.ts'], [editor, outside, layers('host', 'actions', ...frontEnds)]),
  forbid(['src/host/**'], [editor, layers('actions', ...frontEnds)]),
  forbid(['src/actions/**'], [editor, layers(...frontEnds)]),
  forbid(['src/cli/**'], [editor, layers('extension')]),
  forbid(['src/mcp/**', 'src/hooks/**'], [editor, layers('extension', 'cli')]),
  forbid(['webview/**'], [...notInWebview, toolkit]),
  forbid(['webview/controls.tsx'], notInWebview),
  {
    files: ['webview/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-globals': ['error', 'process', 'performance', 'setTimeout'],
      'no-restricted-syntax': [
        'error',
        {
          selector: "NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'Take the time as an argument.',
        },
        {
          selector: "MemberExpression[object.name='Date'][property.name='now']",
          message: 'Take the time as an argument.',
        },
      ],
    },
  },
);
