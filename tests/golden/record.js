// `npm run golden`: records what the scenes give now.
import { parseArgs } from 'node:util';
import { renewFixtures } from '../formats/fixtures.js';
import { objection, presentLedger, readLedger, writeLedger } from './ledger.js';

const { unreleased } = parseArgs({ options: { unreleased: { type: 'boolean' } } }).values;
const present = presentLedger();
const fault = unreleased ? undefined : objection(readLedger(), present);
if (fault) {
  console.error(fault);
  process.exitCode = 1;
} else {
  writeLedger(present);
  renewFixtures();
  console.log(present);
}
