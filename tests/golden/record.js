// `npm run golden`: records what the scene gives now.
import { writeFileSync } from 'node:fs';
import { referenceLines } from './reference.js';

const text = `${referenceLines().join('\n')}\n`;
writeFileSync(new URL('recorded.txt', import.meta.url), text);
process.stdout.write(text);
