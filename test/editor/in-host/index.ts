import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

/** The editor calls this. Results go to a file, which is the one channel that both editors have. */
export async function run() {
  const mocha = new Mocha({ timeout: 60_000, reporter: 'base' });
  mocha.suite.emit('pre-require', globalThis, '', mocha);
  await import('./suite.ts');
  const results = [];
  await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on('pass', (test) => results.push({ title: test.fullTitle() }))
      .on('pending', (test) => results.push({ title: test.fullTitle(), error: 'skipped' }))
      .on('fail', (test, error) => results.push({ title: test.fullTitle(), error: error.stack })),
  );
  writeFileSync(process.env.WORKGATE_TEST_RESULTS!, JSON.stringify(results));
}
