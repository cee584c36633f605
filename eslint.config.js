import js from '@eslint/js';
import imports, { createNodeResolver } from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';
import noCircles from './scripts/no-circles.js';

/** The folders of src/. Each may import only from those before it, so none is in a circle. */
const FOUNDATIONS = ['abi', 'base', 'rules', 'formats', 'core'];
const CAPABILITIES = ['header', 'query', 'strategy', 'pack', 'link', 'ir', 'passes', 'payload', 'compare'];
const RUNNERS = ['files', 'measure', 'options', 'workers', 'commands', 'api', 'cli', 'bin'];
const LAYERS = [...FOUNDATIONS, ...CAPABILITIES, ...RUNNERS];
/** What of src/core/ sees exports, handles and garbage collection, and is no object that others may use. */
const BEHIND_THE_DOOR = ['core', 'heap', 'exports.generated', 'loaded-library'];

const filesIn = (folders) => folders.map((folder) => `src/${folder}/**/*.ts`);
const pathsOf = (folders) => folders.map((folder) => `src/${folder}`);

const ZONES = [
  ...LAYERS.map((folder, at) => ({
    target: `src/${folder}`,
    from: [...pathsOf(LAYERS.slice(at + 1)), 'src/index.ts'],
    message: 'A folder imports only from those before it in LAYERS.',
  })),
  {
    target: [...pathsOf(LAYERS.filter((folder) => folder !== 'core')), 'src/index.ts'],
    from: BEHIND_THE_DOOR.map((file) => `src/core/${file}.ts`),
    message: 'Only src/core/ talks to the WASM core.',
  },
];

export default typescript.config(
  { ignores: ['build', 'dist', '.tap', '**/*.generated.ts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['src/**/*.ts'],
    plugins: { imports },
    settings: { 'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.d.ts'] } })] },
    rules: { 'imports/no-restricted-paths': ['error', { zones: ZONES, basePath: import.meta.dirname }] },
  },
  {
    // The classes of the IR model refer to each other, as LLVM's do.
    files: ['src/**/*.ts'],
    ignores: ['src/ir/**'],
    plugins: { own: { rules: { 'no-circles': noCircles } } },
    rules: { 'own/no-circles': 'error' },
  },
  {
    files: ['src/*/**/*.ts'],
    ignores: filesIn(LAYERS),
    rules: {
      'no-restricted-syntax': ['error', { selector: 'Program', message: 'Give this folder a place in LAYERS.' }],
    },
  },
  {
    files: filesIn([...CAPABILITIES, ...RUNNERS]),
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[property.name=/^(core|loadInto)$/], ObjectPattern > [key.name="core"]',
          message: 'Only src/core/ talks to the WASM core.',
        },
      ],
    },
  },
  {
    files: filesIn([...FOUNDATIONS, ...CAPABILITIES, 'api', 'cli']),
    rules: { 'no-restricted-imports': ['error', { patterns: ['node:fs', 'node:child_process'] }] },
  },
  {
    // These enums are tables of a format's numbers: flags, shifts, and codes that several records share.
    files: ['assembly/**/*.ts', 'src/abi/*.ts'],
    rules: {
      '@typescript-eslint/no-duplicate-enum-values': 'off',
      '@typescript-eslint/prefer-literal-enum-member': 'off',
    },
  },
  {
    files: ['assembly/**/*.ts'],
    rules: {
      // AssemblyScript has real 64-bit literals, and inlines only what a class decorates.
      'no-loss-of-precision': 'off',
      '@typescript-eslint/no-extraneous-class': 'off',
      '@typescript-eslint/no-inferrable-types': 'off',
      // Visitors share a shape without an interface, so some ignore an argument or a call.
      '@typescript-eslint/no-unused-vars': ['error', { args: 'none' }],
      // There `!` is a run-time check, and the only way to narrow a field.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
