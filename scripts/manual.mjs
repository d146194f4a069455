// `npm run manual` renews the manual's reference tables from the code.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { loadSource } from './load-source.mjs';
import { ROOT } from './project.mjs';

const { withCurrentTables } = await loadSource('scripts/manual', ['tables']);

for (const name of readdirSync(join(ROOT, 'docs')).filter((each) => each.endsWith('.md'))) {
  const filepath = join(ROOT, 'docs', name);
  const page = withCurrentTables(readFileSync(filepath, 'utf8'), ROOT);
  writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
}
