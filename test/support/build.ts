import { execFileSync } from 'node:child_process';

export default function build() {
  execFileSync(process.execPath, ['esbuild.mjs', '--cli'], { stdio: 'inherit' });
}
