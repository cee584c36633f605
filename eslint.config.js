import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build', 'dist', '.tap', '**/*.generated.ts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [typescript.configs.strict] },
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
