// Motorbikes and tracked vehicles that face either way, under gliders and rotors in a wind.
import { add, body, countPart, force, random, run, scene, shape, times } from '../commands.js';
import { VEHICLE_TYPES } from '../craft-verbs.js';
import { ground } from './props.js';

function addPart(...command) {
  add(...command);
  return countPart();
}

export const craft = scene({}, () => {
  ground({ friction: 1 });
  force('wind', { velocity: [2, 1, -3] });
  const wall = body(shape('box', 40, 2, 1), { position: [0, 2, 30] });
  const vehicles = times(4, (i) => {
    const type = i < 2 ? 'motorbike' : 'tracked';
    const [width, length] = i < 2 ? [0.2, 0.9] : [1.2, 2];
    const box = i % 2 ? shape('box', length, 0.3, width) : shape('box', width, 0.3, length);
    const forward = [i % 2, 0, 1 - (i % 2)];
    const velocity = forward.map((each) => 6 * each);
    const chassis = body(box, { position: [12 * i - 20, 0.62, 0], velocity, mass: 400 });
    return addPart('typedVehicle', chassis, VEHICLE_TYPES.indexOf(type), ...forward);
  });
  const frame = shape('box', 0.5, 0.1, 0.5);
  times(30, (i) => {
    const plane = body(frame, { position: [3 * i - 45, 9, 0], velocity: [0, random(-3, 3), random(2, 20)], mass: 4 });
    addPart('wing', plane, 0.6, random(0, 0.5), 0, 0, 1, 0);
    addPart('wing', plane, 0.1, 0, -1, 0, 1, 0);
    addPart('wing', plane, 0.1, 0.1, -1, 1, 0, 0);
    if (i % 3 === 0) addPart('rotor', plane, random(-10, 40), 0.02, 0, i % 2, 1 - (i % 2));
  });
  for (const steer of [1, -0.5, 0.3]) {
    for (const id of vehicles) {
      add('part.drive', id, Number(steer !== 0.3), Number(steer === 0.3), 0, steer);
      add('spacing', id, wall);
    }
    run(20, steer < 0 ? 2 : 1);
  }
});
