import { Motion, Shape, World } from 'cairn-physics';
import { dropPile } from '../../pile.mjs';

postMessage(dropPile({ Motion, Shape }, new World()));
