// Builds the WordPress plugin's generated parts: the contract as PHP, the block's editor script, and the translations.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { mo, po } from 'gettext-parser';
import { loadSource } from './load-source.mjs';
import { ROOT } from './project.mjs';

const OUTPUT = join(ROOT, 'plugin/build');
const PARAMETERS = { id: '[0-9]{1,15}', sha256: '[0-9a-f]{64}' };

const contract = await loadSource('plugin/contract', [
  'admin-routes',
  'bridge',
  'retention',
  'signing',
  'worker-routes',
]);
const constants = {
  VERSION: contract.CONTRACT_VERSION,
  API_PREFIX: contract.API_PREFIX,
  REST_NAMESPACE: contract.API_PREFIX.slice(1),
  TIMESTAMP_TOLERANCE_SECONDS: contract.TIMESTAMP_TOLERANCE_S,
  MAX_WORKER_BODY_BYTES: contract.MAX_EXTENDED_RECEIPT_BYTES,
  UNCONFIRMED_DAYS: contract.RETENTION.unconfirmedDays,
  MAIL_BEGUN_HEADER: contract.MAIL_BEGUN_HEADER,
  CAPABILITIES: contract.CAPABILITIES,
  WORKER_ROUTES: Object.keys(contract.WORKER_ROUTES),
  BRIDGE_ANSWERS: Object.fromEntries(
    Object.entries(contract.BRIDGE_ROUTES).map(([name, { answer }]) => [
      name,
      Object.keys(answer.shape).filter((key) => !answer.shape[key].isOptional()),
    ]),
  ),
  ADMIN_ROUTES: Object.values(contract.ADMIN_ROUTES).map(
    ({ method, path, capability, upload = false }) => ({
      method,
      path,
      pattern: patternOf(path),
      capability,
      upload,
    }),
  ),
};

mkdirSync(OUTPUT, { recursive: true });
writeFileSync(
  join(OUTPUT, 'class-contract.php'),
  `<?php
// Generated from plugin/contract by scripts/build-plugin.mjs.

namespace CT_Scan;

final class Contract {
${Object.entries(constants)
  .map(([name, value]) => `\tpublic const ${name} = ${asPhp(value, '\t')};`)
  .join('\n')}
}
`,
);

await build({
  entryPoints: [join(ROOT, 'plugin/block/editor.ts')],
  outdir: join(OUTPUT, 'block'),
  bundle: true,
  target: 'es2019',
  logLevel: 'warning',
});

mkdirSync(join(OUTPUT, 'languages'), { recursive: true });
for (const name of readdirSync(join(ROOT, 'plugin/languages'))) {
  const language = /^ct-scan-([a-z]+).*\.po$/.exec(name)?.[1];
  if (language) buildLanguage(join(ROOT, 'plugin/languages', name), language);
}

/** WordPress reads the .mo file. The service gives the .json file to the stand-alone screens. */
function buildLanguage(file, language) {
  const data = po.parse(readFileSync(file));
  const messages = { '': { lang: language, 'plural-forms': data.headers['Plural-Forms'] } };
  for (const [context, entries] of Object.entries(data.translations)) {
    for (const { msgid, msgstr, comments } of Object.values(entries)) {
      if (msgid === '') continue;
      if (msgstr.includes('') || comments?.flag?.includes('fuzzy')) delete entries[msgid];
      else messages[context ? `${context}\u0004${msgid}` : msgid] = msgstr;
    }
  }
  writeFileSync(join(OUTPUT, `languages/${language}.mo`), mo.compile(data));
  writeFileSync(join(OUTPUT, `languages/${language}.json`), JSON.stringify(messages));
}

function patternOf(path) {
  return path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, (_whole, name) => {
    if (!PARAMETERS[name]) throw new Error(`${path}: build-plugin.mjs has no pattern for ${name}.`);
    return `(?P<${name}>${PARAMETERS[name]})`;
  });
}

function asPhp(value, indent) {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return `'${value.replace(/['\\]/g, '\\$&')}'`;
  const items = Object.entries(value).map(([key, item]) => {
    const label = Array.isArray(value) ? '' : `${asPhp(key)} => `;
    return `${indent}\t${label}${asPhp(item, `${indent}\t`)},\n`;
  });
  return `array(\n${items.join('')}${indent})`;
}
