import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build', 'dist', '.tap'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['assembly/**/*.ts'],
    rules: {
      // AssemblyScript has real 64-bit literals, and inlines only what a class decorates.
      'no-loss-of-precision': 'off',
      '@typescript-eslint/no-extraneous-class': 'off',
      '@typescript-eslint/no-inferrable-types': 'off',
      '@typescript-eslint/prefer-literal-enum-member': 'off',
      // There `!` is a run-time check, and the only way to narrow a field.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
