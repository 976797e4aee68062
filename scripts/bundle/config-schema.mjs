import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';

/** The config's JSON schema, made from the schema that parses it. */
export async function configJsonSchema(options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['src/core/config/schema.ts'],
    format: 'esm',
  });
  const { configSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const schema = {
    title: 'Workgate config',
    allowComments: true,
    allowTrailingCommas: true,
    ...toJsonSchema(configSchema),
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
