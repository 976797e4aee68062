import { build, packVsix } from '../../../scripts/tools/bundles.mjs';

export default async function setup() {
  build();
  await packVsix();
}
