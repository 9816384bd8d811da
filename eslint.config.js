import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const DOES_IO = '^(node:(?!(path|util)$)|execa|simple-git)';

export default defineConfig(
  { ignores: ['dist', '.cache', '**/node_modules', 'test/**/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { rules: { 'no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['bin/**'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    // The imports between folders are held by .dependency-cruiser.js.
    files: ['{domain,workflows}/**/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: DOES_IO, message: 'This layer does no I/O.' }] },
      ],
    },
  },
  {
    files: ['domain/**/*.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^@temporalio/', message: 'domain/ holds pure rules.' }] },
      ],
    },
  },
);
