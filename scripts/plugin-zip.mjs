// `npm run plugin-zip [FILE]` packs the built plugin for wp-admin's upload form, and prints the path.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { loadSource } from './load-source.mjs';
import { ROOT } from './project.mjs';

const SHIPPED = /^plugin\/(readme\.txt|build\/.+|.+\.(php|css|json|po))$/;
const REQUIRED = [
  'class-contract.php',
  'block/editor.js',
  'admin/index.js',
  'admin/index.css',
  'languages/de.mo',
];

const read = (path) => readFileSync(join(ROOT, path));
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((path) => statSync(join(ROOT, path)).isFile())
    .sort();

function refuse(message) {
  console.error(message);
  process.exit(1);
}

const { version } = JSON.parse(read('package.json'));
for (const name of REQUIRED) {
  if (!existsSync(join(ROOT, 'plugin/build', name)))
    refuse(`plugin/build/${name} is missing. Run: npm run build`);
}
for (const path of ['plugin/ct-scan.php', 'plugin/readme.txt']) {
  if (/(?:Version|Stable tag): +(\S+)/.exec(read(path))?.[1] !== version)
    refuse(`${path} does not name version ${version}, as package.json does.`);
}

const entries = Object.fromEntries(
  filesIn('plugin')
    .filter((path) => SHIPPED.test(path) && !path.endsWith('tsconfig.json'))
    .map((path) => [path.replace('plugin/', 'ct-scan/'), read(path)]),
);
if (existsSync(join(ROOT, 'LICENSE'))) entries['ct-scan/LICENSE'] = read('LICENSE');

const { pluginTemplate } = await loadSource('scripts/translations', ['files']);
entries['ct-scan/languages/ct-scan.pot'] = strToU8(pluginTemplate(ROOT));

const file = resolve(process.argv[2] ?? join(ROOT, `.cache/ct-scan-${version}.zip`));
mkdirSync(dirname(file), { recursive: true });
writeFileSync(file, zipSync(entries, { level: 9 }));
console.log(file);
