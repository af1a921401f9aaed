import { join } from 'node:path';
import { defineConfig } from 'vite';

// Threads need SharedArrayBuffer, which only an isolated page has. Without these the demo runs on one thread.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default defineConfig({
  base: './',
  build: {
    rolldownOptions: {
      input: ['index.html', 'pinball.html', 'mechanisms.html'].map((page) => join(import.meta.dirname, page)),
    },
  },
  server: { headers },
  preview: { headers },
});
