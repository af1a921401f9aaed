import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, clearGlass, compound, type Part, type Scene, SLATE, toGeometry } from '../src/scene.ts';

const SPACING = 0.075;
/** The radius of the glass at each height from its neck. */
const BULB = [
  [0.205, 0],
  [0.235, 0.1],
  [0.37, 0.3],
  [0.62, 0.6],
  [0.8, 0.9],
  [0.87, 1.2],
  [0.84, 1.5],
  [0.72, 1.75],
];
const TOP = 1.75;
/** The height of the neck as it stands, and how far it is lifted to clear the floor as it turns. */
const [STANDING, LIFT] = [TOP + 0.16, 0.6];
const TURN_SECONDS = 2.5;

const mirrored = (half: number[][]) => [
  ...half
    .slice(1)
    .reverse()
    .map(([x, y]) => [x, -y]),
  ...half,
];
const PROFILE = mirrored(BULB).map(([x, y]) => new THREE.Vector2(x, y));

/** A closed surface of revolution. It faces outwards if its profile rises, and is then a solid, or else a vessel. */
function lathe(profile: THREE.Vector2[]): Shape {
  const ends = [profile[0], profile[profile.length - 1]].map(({ y }) => new THREE.Vector2(0, y));
  const { attributes, index } = new THREE.LatheGeometry([ends[0], ...profile, ends[1]], 16);
  return Shape.mesh(attributes.position.array, index?.array);
}

function stand(): THREE.BufferGeometry {
  const plates = [-1, 1].map((sign): Part => {
    return { shape: Shape.cylinder(0.08, 1.15, 0.04), position: [0, sign * (TOP + 0.08), 0], color: 0x7a4a2a };
  });
  const posts = [0, 1, 2, 3].map((i): Part => {
    const angle = (Math.PI / 2) * i + 0.95;
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    return { shape: Shape.cylinder(TOP, 0.035), position: [1.04 * x, 0, 1.04 * z], color: COLORS.iron };
  });
  return toGeometry(compound([...plates, ...posts]));
}

export default {
  title: 'Hourglass',
  group: 'Liquids and grains',
  order: 3,
  about:
    'Sand runs through the neck at the same rate however much is above it, and heaps up below. Turn it over, or wait.',
  view: { eye: [1.6, 3.2, 8.6], target: [0, 2.1, 0], aspect: 0.9, reflections: true },
  draggable: false,
  check: { button: 'Turn over' },
  build(demo) {
    demo.ground();
    demo.tint(SLATE);
    const position = [0, STANDING, 0];
    const glass = demo.add(lathe([...PROFILE].reverse()), {
      motion: Motion.Kinematic,
      position,
      friction: 0.02,
      hidden: true,
    });
    demo.attach(glass, demo.mesh(stand(), [0, 0, 0], 'glossy'));
    const outline = new THREE.SplineCurve(PROFILE).getPoints(56).map(({ x, y }) => new THREE.Vector2(x + 0.02, y));
    demo.attach(glass, new THREE.Mesh(new THREE.LatheGeometry(outline, 48), clearGlass(0.2))).castShadow = false;

    const sand = demo.world.grains({ spacing: SPACING, angleOfRepose: 0.5 });
    sand.fill(lathe(BULB.slice(0, 6).map(([x, y]) => new THREE.Vector2(x, y))), position);
    demo.group.add(Object.assign(demo.physics.draw(sand), { castShadow: true, receiveShadow: true }));

    // In half turns.
    const state = demo.state({ turned: 0, wanted: 0 });
    const standing = () => state.turned === state.wanted;
    function turn(): void {
      if (standing()) state.wanted++;
    }
    demo.button('Turn over', turn, 'KeyT', standing);
    demo.beforeStep((dt) => {
      if (!sand.body.awake) turn();
      state.turned = Math.min(state.wanted, state.turned + dt / TURN_SECONDS);
      const share = state.turned % 1;
      const half = (Math.PI / 2) * (Math.floor(state.turned) + THREE.MathUtils.smoothstep(share, 0.05, 0.95));
      const lift = LIFT * THREE.MathUtils.smoothstep(Math.min(share, 1 - share), 0, 0.25);
      glass.moveTo(0, STANDING + lift, 0, 0, 0, Math.sin(half), Math.cos(half), dt);
    });

    const lower = Shape.box(2, 2, 2);
    demo.readout('Grains', () => sand.count);
    demo.readout('Below', () => sand.measure(lower, [0, glass.y - 2, 0]).count);
  },
} satisfies Scene;
