export * from '../../../examples/netcode/game.js';
