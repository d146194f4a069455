import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

const SOURCE =
  '{admin-ui,cli,core,migrations,plugin/contract,runtime,service,worker}/**/*.{ts,tsx}';

/** Forbids `folder` to import the named parts, statically or with `import()`, and the named modules. */
function boundary(folder, parts, modules = []) {
  const regex = `^(\\.\\.\\u002f)+(${parts.join('|')})(\\u002f|$)`;
  const message = `${folder} may not import ${parts.join(', ')}.`;
  return {
    files: [`${folder}/**/*.{ts,tsx}`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }], paths: modules }],
      'no-restricted-syntax': [
        'error',
        { selector: `ImportExpression[source.value=/${regex}/]`, message },
      ],
    },
  };
}

const INPUT_OUTPUT = ['fs', 'fs/promises', 'net', 'dns', 'dgram', 'http', 'https', 'child_process']
  .map((name) => `node:${name}`)
  .concat('undici', 'knex');

export default defineConfig(
  globalIgnores(['dist', '.cache', '.ct-scan', 'plugin/build']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: [SOURCE],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // It takes Express's interfaces for imitations of the Node classes that they extend.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: {
      sourceType: 'commonjs',
      globals: { require: 'readonly', module: 'readonly', __dirname: 'readonly' },
    },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['assets/**/*.js'],
    languageOptions: {
      globals: Object.fromEntries(
        [
          'document',
          'navigator',
          'fetch',
          'setTimeout',
          'clearTimeout',
          'AbortSignal',
          'DOMParser',
          'crypto',
        ].map((name) => [name, 'readonly']),
      ),
    },
  },
  boundary('core', ['cli', 'plugin', 'runtime', 'service', 'worker', 'admin-ui'], INPUT_OUTPUT),
  boundary('plugin/contract', ['cli', 'runtime', 'service', 'worker', 'admin-ui'], INPUT_OUTPUT),
  boundary('admin-ui', ['cli', 'migrations', 'runtime', 'service', 'worker'], INPUT_OUTPUT),
  {
    files: ['admin-ui/**/*.{ts,tsx}'],
    ignores: ['admin-ui/api/contract-values.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              // The screens and the service must merge drafts, show hosts and tell results apart alike, so they share those modules.
              regex:
                '^(\\.\\./)+(core/(?!(merge|readable-host)$)|plugin/(?!contract/result-kind$))|^zod$|^node:',
              allowTypeImports: true,
              message: 'That would reach the browser. Take values from api/contract-values.ts.',
            },
          ],
        },
      ],
    },
  },
  boundary('runtime', ['cli', 'service', 'worker', 'admin-ui']),
  boundary('service', ['cli', 'worker', 'admin-ui']),
  boundary('worker', ['cli', 'service', 'admin-ui']),
  boundary('worker/scanner', ['cli', 'runtime', 'service', 'supervisor', 'admin-ui']),
);
