import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', 'pkg', 'target', 'fuzz'] },
  js.configs.recommended,
  { files: ['**/*.{ts,tsx}'], extends: typescript.configs.recommended },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  {
    // Some of this code runs in a page, whose elements and probes it knows by name.
    files: ['tests/**', 'benches/**', 'examples/**', 'tools/webkit.mjs'],
    languageOptions: { globals: { ...globals.browser, viewer: 'readonly', picker: 'readonly', benchmark: 'readonly' } },
  },
);
