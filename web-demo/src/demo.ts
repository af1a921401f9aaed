import { type Body, type BodyOptions, exact, Motion, Shape, type World, type WorldOptions } from 'cairn-physics';
import type { ScenePhysics } from 'cairn-physics/three';
import * as THREE from 'three';
import type { FollowOptions, Posed } from './draw/follow.ts';
import { FINISHES, type Finish } from './draw/palette.ts';
import type { Look } from './draw/portrait.ts';
import type { Tint, View } from './draw/stage.ts';
import type { Control, Slider, Stick } from './input/controls.ts';
import type { Text } from './page/captions.ts';
import type { Run } from './run.ts';
import type { Memory } from './time/history.ts';

type Point = THREE.Vector3Like | readonly [number, number, number];

const toVector = (point: Point): THREE.Vector3Like => ('x' in point ? point : new THREE.Vector3(...point));

/** What a scene is built with. Every body of its worlds is drawn and can be dragged, however it was made. */
export class Demo {
  readonly world: World;
  /** For three.js objects of the scene's own, which are disposed of with it. */
  readonly group: THREE.Group;
  /** For bodies, ropes, cloth and soft bodies made from the scene's own meshes. It is synced in every frame. */
  readonly physics: ScenePhysics;
  /** How many bodies the address asks for, if it does. */
  readonly bodies: number | undefined;
  readonly #run: Run;
  readonly #signal: AbortSignal | undefined;
  readonly #dice = { throws: 0 };

  constructor(run: Run, signal?: AbortSignal) {
    this.#run = run;
    this.world = run.world;
    this.group = run.group;
    this.physics = run.portraitOf(run.world).physics;
    this.bodies = run.choices.bodies;
    this.#signal = signal;
    this.state(this.#dice);
  }

  /** Fetches a file of the scene's, and gives up if the visitor moves on. */
  async load(url: string): Promise<ArrayBuffer> {
    const response = await fetch(url, { signal: this.#signal });
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${url}.`);
    return response.arrayBuffer();
  }

  /** Tells the visitor something as the scene opens. */
  notify(text: string): void {
    this.#run.notices.push(text);
  }

  /** `world.body`, with a look. */
  add(shape: Shape, options: BodyOptions & Look & { world?: World } = {}): Body {
    const { world = this.world, color, finish = options.sensor ? 'glass' : 'matt', hidden, ...rest } = options;
    const body = world.body(shape, rest);
    this.paint(body, { color, finish, hidden });
    return body;
  }

  /** Adds a mesh to `group`. Its geometry has the colours, from `dye` or `pattern`. */
  mesh(geometry: THREE.BufferGeometry, position: Point = [0, 0, 0], finish: Finish = 'sheet'): THREE.Mesh {
    const mesh = Object.assign(new THREE.Mesh(geometry, FINISHES[finish]), { castShadow: true, receiveShadow: true });
    mesh.position.copy(toVector(position));
    this.group.add(mesh);
    return mesh;
  }

  /** Adds a plane at y = 0, and shows the floor. */
  ground(options: BodyOptions & { world?: World } = {}): Body {
    this.#run.hasFloor = true;
    return this.add(Shape.plane(), { motion: Motion.Static, friction: 0.7, hidden: true, ...options });
  }

  /** Changes those parts of a body's look that are given. */
  paint(body: Body, look: Look): void {
    this.#run.portraitOf(body.world).paint(body, look);
  }

  /** Leaves it to the scene to draw the bodies that it gives no look. */
  hideBodies(): void {
    this.#run.portraitOf(this.world).paintRest(() => ({ hidden: true }));
  }

  /** Has a three.js object keep the pose of a body, a character or a wheel of the first world. */
  attach<Kind extends THREE.Object3D>(subject: Posed, object: Kind): Kind {
    const pose = new Float64Array([0, 0, 0, 0, 0, 0, 1]);
    object.traverse((each) => Object.assign(each, { castShadow: true, receiveShadow: true }));
    this.group.add(object);
    this.onFrame((alpha) => {
      subject.readPose(pose, alpha);
      object.position.fromArray(pose);
      object.quaternion.fromArray(pose, 3);
    });
    return object;
  }

  /** Another world, which is stepped and rewound with the first. It has the scene's options, and then these. */
  addWorld(options: WorldOptions = {}): World {
    return this.#run.addWorld(options);
  }

  /** Draws a world with its origin at a point. */
  place(world: World, x: number, y: number, z: number): void {
    this.#run.portraitOf(world).group.position.set(x, y, z);
  }

  beforeStep(hook: (dt: number) => void): void {
    this.#run.hooks.beforeStep.push(hook);
  }

  /** `world.contacts` holds the step's events. */
  afterStep(hook: (dt: number) => void): void {
    this.#run.hooks.afterStep.push(hook);
  }

  /** Called before each picture, paused or not, so it must not change a world. `alpha` is for the pose readers. */
  onFrame(hook: (alpha: number, seconds: number) => void): void {
    this.#run.hooks.frame.push(hook);
  }

  /** Draws a line in this frame. */
  line(from: Point, to: Point, color: THREE.ColorRepresentation): void {
    this.#run.lines.segment(toVector(from), toVector(to), color);
  }

  /** Colours the floor and the haze, or with no argument puts them back. */
  tint(tint?: Tint): void {
    this.#run.tint = tint;
  }

  /** Has the time slider rewind an object's fields. Give a field a new array or set, rather than change its own. */
  state<Fields extends object>(fields: Fields): Fields {
    this.remember(() => {
      const copy = { ...fields };
      return () => Object.assign(fields, copy);
    });
    return fields;
  }

  /** The same for anything else: `save` is called at each moment that is kept, and returns what puts it back. */
  remember(save: () => Memory): void {
    this.#run.hooks.remember.push(save);
  }

  /** For what cannot be put back, and must start afresh. It is called before the first step after a rewind. */
  afterRewind(hook: () => void): void {
    this.#run.hooks.afterRewind.push(hook);
  }

  /** The next of a sequence that is the same in every run. */
  random(min = 0, max = 1): number {
    return min + (max - min) * exact.random(1, this.#dice.throws++);
  }

  /** `key` is a code, such as `'Space'` or `'KeyE'`. The button is greyed while `enabled` gives false. */
  button(label: string, action: () => void, key?: string, enabled?: () => boolean): void {
    this.#run.controls.buttons.push({ label, keys: key ? [key] : [], action, enabled });
  }

  /** A button to hold, and its keys, of which `'ViewLeft'` and `'ViewRight'` are the two sides of the view. */
  control(label: string, ...keys: string[]): Control {
    return this.#run.controls.control(label, keys);
  }

  slider(label: string, { value, ...range }: Omit<Slider, 'label'> & { value: number }): { readonly value: number } {
    return this.#run.controls.slider({ label, ...range }, value);
  }

  stick(): Stick {
    return this.#run.controls.stick();
  }

  /** A click or tap in the view, as the ray through it. */
  onTap(action: (ray: THREE.Ray) => void): void {
    this.#run.onTap = action;
  }

  /** A live figure, which is read a few times a second. */
  readout(name: string, read: () => Text): void {
    this.#run.readouts.push({ name, read });
  }

  /** Text that stands at a point of the view, or moves with a body. */
  label(text: string | (() => Text), point: Point): void {
    this.#run.labels.push({ read: typeof text === 'string' ? () => text : text, point: toVector(point) });
  }

  /** Replaces the scene's view, for one that depends on what has been built. */
  setView(view: View): void {
    this.#run.view = view;
  }

  /** Keeps the camera on something, from the distance and direction of the scene's view. */
  follow(subject: Posed, options: FollowOptions = {}): void {
    this.#run.following = { subject, ...options };
  }
}
