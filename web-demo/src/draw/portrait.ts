import { type Batch, type Body, Deformable, Grains, Liquid, Motion, type Shape, type World } from 'cairn-physics';
import { ScenePhysics } from 'cairn-physics/three';
import * as THREE from 'three';
import { dispose } from './dispose.ts';
import { dye, hasOwnColors, toGeometry } from './geometry.ts';
import { COLORS, FINISHES, type Finish, shade } from './palette.ts';

/** How a body is drawn. */
export interface Look {
  /** By default stone for a static body, and one of the palette for any other. */
  color?: THREE.ColorRepresentation;
  finish?: Finish;
  hidden?: boolean;
}

/** The bodies of one shape and finish, which are drawn in one call. */
interface Flock {
  mesh: THREE.InstancedMesh;
  batch: Batch;
}

/** A rope, a cloth or a soft body that the scene does not draw. `form` is in no scene, so no parent moves its vertices. */
interface Sketch {
  form: THREE.Mesh;
  mesh: THREE.Mesh;
}

const GOLDEN_RATIO = 0.618;

const place = new THREE.Vector3();

/** Draws every body of a world from the triangles of its shape, as bodies come, go and change. */
export class Portrait {
  readonly group = new THREE.Group();
  /** The point of the world that is drawn at the group's origin. */
  readonly origin = new THREE.Vector3();
  readonly world: World;
  /** Bodies that have an object here are left to it. */
  readonly physics: ScenePhysics;
  readonly #sketches = new WeakMap<Body, Sketch>();
  #sketched: Sketch[] = [];
  /** The meshes of liquids and grains that the scene does not draw. */
  readonly #pours = new WeakMap<Body, THREE.Mesh>();
  #poured: THREE.Mesh[] = [];
  #plain: (body: Body) => Look = () => ({});
  readonly #looks = new WeakMap<Body, Look>();
  readonly #flocks = new Map<Finish, Map<Shape, Flock>>();
  /** What the flocks were made from: the bodies, and the shape of each that is enabled. */
  #bodies: readonly Body[] | undefined;
  #shapes: (Shape | false)[] = [];

  constructor(world: World) {
    this.world = world;
    this.physics = new ScenePhysics(world);
  }

  paint(body: Body, look: Look): void {
    this.#looks.set(body, { ...this.#looks.get(body), ...look });
    this.#bodies = undefined;
  }

  /** Sets the look of the bodies that have been given none. */
  paintRest(lookOf: (body: Body) => Look): void {
    this.#plain = lookOf;
    this.#bodies = undefined;
  }

  /** Has the engine write every pose straight into the meshes, blended between the last two steps. */
  sync(alpha: number): void {
    const { bodies } = this.world;
    if (bodies !== this.#bodies || bodies.some((body, i) => (body.enabled && body.shape) !== this.#shapes[i])) {
      this.#regroup(bodies);
    }
    for (const { form } of this.#sketched) form.position.copy(this.origin);
    this.physics.sync(alpha);
    // These have been put at their places in the world, whatever their parent.
    for (const { matrix, matrixWorld } of this.#poured) {
      matrix.makeTranslation(place.setFromMatrixPosition(matrixWorld).sub(this.origin));
    }
    for (const flocks of this.#flocks.values()) {
      for (const { mesh, batch } of flocks.values()) {
        batch.readMatrices(mesh.instanceMatrix.array as Float32Array, alpha, this.origin);
        mesh.instanceMatrix.needsUpdate = true;
      }
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    this.#regroup([]);
  }

  #lookOf(body: Body): Look {
    return this.#looks.get(body) ?? this.#plain(body);
  }

  #regroup(bodies: readonly Body[]): void {
    this.#bodies = bodies;
    this.#shapes = bodies.map((body) => body.enabled && body.shape);
    const visible = bodies.filter((body) => body.enabled && !this.#lookOf(body).hidden);
    const shown = visible.filter((body) => !this.physics.objectOf(body) && body.shape.kind !== 'deformable');
    const shapeless = visible.filter((body) => body.shape.kind === 'deformable');
    this.#sketch(shapeless);
    this.#pour(shapeless);
    for (const finish of Object.keys(FINISHES) as Finish[]) {
      const byShape = new Map<Shape, Body[]>();
      for (const body of shown) {
        if ((this.#lookOf(body).finish ?? 'matt') !== finish) continue;
        if (!byShape.get(body.shape)?.push(body)) byShape.set(body.shape, [body]);
      }
      const old = this.#flocks.get(finish) ?? new Map<Shape, Flock>();
      for (const [shape, { mesh }] of old) {
        if (byShape.has(shape)) continue;
        mesh.removeFromParent().dispose();
        mesh.geometry.dispose();
      }
      const flocks = new Map<Shape, Flock>();
      for (const [shape, members] of byShape) flocks.set(shape, this.#gather(members, finish, old.get(shape)?.mesh));
      this.#flocks.set(finish, flocks);
    }
  }

  #sketch(bodies: readonly Body[]): void {
    const sketched = bodies.flatMap((body) => {
      const sketch = this.physics.objectOf(body) ? this.#sketches.get(body) : this.#beginSketch(body);
      if (!sketch) return [];
      const { color = colorOf(body), finish = 'sheet' } = this.#lookOf(body);
      dye(sketch.mesh.geometry, color);
      sketch.mesh.material = FINISHES[finish === 'matt' ? 'sheet' : finish];
      this.group.add(sketch.mesh);
      return [sketch];
    });
    for (const old of this.#sketched) if (!sketched.includes(old)) old.mesh.removeFromParent().geometry.dispose();
    this.#sketched = sketched;
  }

  #beginSketch(body: Body): Sketch | undefined {
    const deformable = this.world.parts.find(
      (part): part is Deformable => part instanceof Deformable && part.body === body,
    );
    if (!deformable) return undefined;
    const form = new THREE.Mesh();
    this.physics.attach(form, deformable);
    const sketch = {
      form,
      mesh: Object.assign(new THREE.Mesh(form.geometry), { castShadow: true, receiveShadow: true }),
    };
    this.#sketches.set(body, sketch);
    return sketch;
  }

  #pour(bodies: readonly Body[]): void {
    const poured = bodies.flatMap((body) => {
      if (!this.physics.objectOf(body)) this.#beginPour(body);
      return this.#pours.get(body) ?? [];
    });
    for (const old of this.#poured) if (!poured.includes(old)) dispose(old);
    for (const mesh of poured) this.group.add(mesh);
    this.#poured = poured;
  }

  #beginPour(body: Body): void {
    for (const part of this.world.parts) {
      if (part instanceof Liquid && part.body === body) this.#pours.set(body, this.physics.draw(part));
      if (part instanceof Grains && part.body === body) this.#pours.set(body, this.physics.draw(part));
    }
  }

  #gather(members: Body[], finish: Finish, old: THREE.InstancedMesh | undefined): Flock {
    let mesh = old;
    if (!mesh || mesh.instanceMatrix.count < members.length) {
      old?.removeFromParent().dispose();
      const geometry = old?.geometry ?? toGeometry(members[0].shape);
      mesh = new THREE.InstancedMesh(geometry, FINISHES[finish], (old ? 2 : 1) * members.length);
      // three.js would cull by the bounds of the first frame.
      Object.assign(mesh, { castShadow: finish !== 'glass', receiveShadow: true, frustumCulled: false });
      this.group.add(mesh);
    }
    mesh.count = members.length;
    const color = new THREE.Color();
    for (const [i, body] of members.entries()) mesh.setColorAt(i, color.set(this.#lookOf(body).color ?? colorOf(body)));
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    return { mesh, batch: this.world.batch(members) };
  }
}

function colorOf({ shape, motion, id }: Body): THREE.ColorRepresentation {
  if (hasOwnColors(shape)) return 0xffffff;
  return motion === Motion.Static ? COLORS.stone : shade((GOLDEN_RATIO * id) % 1);
}
