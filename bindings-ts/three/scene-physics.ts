import {
  type Curve,
  type InstancedMesh,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  type SkinnedMesh,
  type Vector3,
} from 'three';
import type { Batch, Body, Cloth, Deformable, Engine, Grains, Liquid, Rope, SoftBody, World } from '../api/index.js';
import { partOf } from '../scene/assembler.js';
import { engineOf, Fault, naming } from '../scene/faults.js';
import { driversOf, watchersOf } from '../scene/hooks.js';
import { lineOfCurve } from './deformables/lines.js';
import {
  checkOptions,
  type Made,
  makeCape,
  makeCloth,
  makeRope,
  makeSoftBody,
  writerOf,
} from './deformables/makers.js';
import type {
  CapeOptions,
  CurveRopeOptions,
  MeshClothOptions,
  MeshRopeOptions,
  MeshSoftBodyOptions,
} from './deformables/options.js';
import { Watch } from './deformables/watch.js';
import { DeformableWriter } from './deformables/writer.js';
import { Fitting } from './fitting.js';
import { GeometryShapes } from './geometry-shapes.js';
import { InstanceWriter } from './instance-writer.js';
import { ObjectWriter, ParentFrame, TwinWriter } from './object-writer.js';
import {
  ancestorsOf,
  descendantsOf,
  describe,
  isInstanced,
  lacksBodies,
  type Place,
  partsOf,
  partsOfInstance,
  placeOf,
  placesOfInstances,
  type Taken,
  twinsOf,
} from './objects.js';
import type { ObjectOptions } from './options.js';
import type { DrawGrainsOptions, DrawLiquidOptions } from './particles/options.js';
import { ParticleWriter } from './particles/writer.js';

const POSE_LENGTH = 7;

type Options = ObjectOptions | ((instance: number) => ObjectOptions);

/** An object and its bodies. */
interface Link {
  readonly bodies: readonly Body[];
  readonly writer: ObjectWriter | InstanceWriter | DeformableWriter | ParticleWriter;
  readonly twins: readonly TwinWriter[];
  /** Null if the bodies were made elsewhere. */
  readonly fitting: Fitting | null;
}

/** An object that `sync` places. `at` is where the pose of its body starts, unless it is a twin. */
interface Placing {
  readonly writer: ObjectWriter | TwinWriter;
  readonly at: number;
  readonly parent: Object3D | null;
  readonly depth: number;
}

/** What `sync` writes, for one list of the world's bodies. */
interface Plan {
  readonly bodies: readonly Body[];
  readonly links: ReadonlySet<Link>;
  /** Parents come before their children. */
  readonly objects: readonly Placing[];
  readonly batch: Batch;
  readonly poses: Float64Array;
  readonly instanced: readonly InstanceWriter[];
  readonly deformables: readonly DeformableWriter[];
  readonly particles: readonly ParticleWriter[];
}

const isAlive = (link: Link | undefined): boolean => link?.bodies.some((body) => !body.destroyed) ?? false;
const depthOf = (object: Object3D): number => (object.parent ? 1 + depthOf(object.parent) : 0);

function takenBy(link: Link | undefined): Taken {
  if (!isAlive(link)) return null;
  return link?.writer instanceof ObjectWriter ? 'branch' : 'own';
}

/** The options for descendants. A `Shape` stands for the object or an instance, and would fit nothing else. */
function inherit(options: ObjectOptions | undefined): ObjectOptions {
  const { shape, ...rest } = options ?? {};
  return typeof shape === 'string' ? { ...rest, shape } : rest;
}

/** Gives three.js objects bodies in a world, and moves the objects with them. It never steps the world. */
export class ScenePhysics {
  /** The world that the bodies are in. */
  readonly world: World;

  readonly #engine: Engine;
  readonly #geometries: GeometryShapes;
  readonly #parent = new ParentFrame();
  readonly #taken = (object: Object3D) => takenBy(this.#byObject.get(object));
  readonly #hasBody = (object: Object3D) => this.#taken(object) === 'branch';
  readonly #isPlaced = (object: Object3D) => this.#hasBody(object) || TwinWriter.holds(object);
  readonly #watch = new Watch();
  readonly #leadCapes = () => {
    const { deformables } = this.#currentPlan();
    for (let i = 0; i < deformables.length; i++) deformables[i]?.cape?.follow();
  };
  // Weak, since a destroyed body may come back with a restore, and only the world knows whether it still can.
  #byBody = new WeakMap<Body, { readonly link: Link; readonly instance: number }>();
  #byObject = new WeakMap<Object3D, Link>();
  #plan: Plan | null = null;
  #stale = false;

  /** Starts with no objects. */
  constructor(world: World) {
    this.#engine = engineOf('new ScenePhysics', world);
    this.world = world;
    this.#geometries = new GeometryShapes(this.#engine);
  }

  /**
   * Makes a body for each of the `count` instances, and returns those. A function gives each its own options. Children
   * that draw triangles are added too, with the options of instance 0, if any, but for a `Shape`.
   */
  add(mesh: InstancedMesh, options?: ObjectOptions | ((instance: number) => ObjectOptions)): Body[];
  /**
   * Makes one body of the meshes at and below `object`, where they stand and at their size in the world. It is dynamic
   * unless `options` say otherwise. Descendants that have bodies already are left out.
   */
  add(object: Object3D, options?: ObjectOptions): Body;
  add(object: Object3D, options: Options = {}): Body | Body[] {
    const made: Link[] = [];
    try {
      const bodies = this.#add(object, options, made);
      return isInstanced(object) ? [...bodies] : (bodies[0] as Body);
    } catch (error) {
      for (const link of made) this.#end(link);
      throw error;
    }
  }

  /**
   * Makes a rope along a mesh's `TubeGeometry` or `CylinderGeometry`, as thick as that is in the world, or along the line
   * that `options` give. The mesh gets a tube for its geometry.
   */
  rope(mesh: Mesh, options?: MeshRopeOptions): Rope;
  /** Makes a rope along a curve, and a mesh that draws it, which is `objectOf(rope.body)`. */
  rope(curve: Curve<Vector3>, options?: CurveRopeOptions): Rope;
  rope(source: Mesh | Curve<Vector3>, options: MeshRopeOptions & CurveRopeOptions = {}): Rope {
    if (typeof (source as Curve<Vector3>)?.getSpacedPoints !== 'function') {
      return this.#deform('rope', source as Mesh, (mesh) => makeRope(this.world, mesh, options));
    }
    return naming(this.#engine, 'rope: a curve', () => {
      checkOptions(options, ['from', 'to', 'points'], 'curve');
      const { parent, material = new MeshStandardMaterial(), ...rest } = options;
      if (parent !== undefined && !parent?.isObject3D) throw new Fault('parent must be an Object3D');
      if (!material?.isMaterial) throw new Fault('material must be a Material');
      const mesh = new Mesh(undefined, material);
      parent?.add(mesh);
      try {
        const { deformable, writer } = makeRope(this.world, mesh, rest, lineOfCurve(source as Curve<Vector3>, mesh));
        this.#linkWatched(writer);
        return deformable;
      } catch (error) {
        mesh.removeFromParent();
        throw error;
      }
    });
  }

  /** Makes a cloth of a mesh, where it stands and at its size in the world. The mesh gets a copy of its geometry. */
  cloth(mesh: Mesh, options: MeshClothOptions = {}): Cloth {
    return this.#deform('cloth', mesh, () => makeCloth(this.world, mesh, options));
  }

  /** Makes a cloth of a skin, whose vertices keep within a distance of where its skeleton has them at each step. */
  cape(mesh: SkinnedMesh, options: CapeOptions = {}): Cloth {
    const cloth = this.#deform('cape', mesh, () => makeCape(this.world, mesh, options));
    driversOf(this.world).add(this.#leadCapes);
    return cloth;
  }

  /** Makes a soft body of a mesh, where it stands and at its size in the world. The mesh gets a copy of its geometry. */
  softBody(mesh: Mesh, options: MeshSoftBodyOptions = {}): SoftBody {
    return this.#deform('softBody', mesh, () => makeSoftBody(this.world, mesh, options));
  }

  /** Makes a mesh that draws a liquid as a smooth surface. Add it to your scene, and `sync` keeps it up to date. */
  draw(liquid: Liquid, options?: DrawLiquidOptions): Mesh;
  /** The same for grains, with an instance for each. */
  draw(grains: Grains, options?: DrawGrainsOptions): InstancedMesh;
  draw(particles: Liquid | Grains, options: DrawGrainsOptions = {}): Mesh {
    return naming(this.#engine, 'draw', () => {
      if (!(particles instanceof this.#engine.Particles)) throw new Fault('it takes a Liquid or Grains');
      if (particles.destroyed) throw new Fault('the particles have been destroyed', 'DESTROYED');
      this.#checkFree(particles.body);
      const writer = new ParticleWriter(particles, options);
      this.#linkWatched(writer);
      return writer.object;
    });
  }

  /**
   * Makes an object follow a body that you made, or the instances of an `InstancedMesh` an array of them. The object
   * keeps its scale, and takes the body's pose at the next `sync`. Given a rope, a cloth or a soft body, a mesh
   * draws it. Its geometry must be empty or the one that the cloth or the soft body was made from.
   */
  attach(object: Object3D, body: Body | readonly Body[] | Deformable): void {
    this.#linking('attach', object, () => {
      if (body instanceof this.#engine.Particles) throw new Fault('a liquid or grains get their mesh from draw');
      if (body instanceof this.#engine.Deformable) {
        this.#checkFree(body.body);
        this.#linkWatched(writerOf(this.world, object, body));
        return;
      }
      const instanced = isInstanced(object) && Array.isArray(body);
      const places = instanced ? placesOfInstances(object) : [placeOf(object)];
      const bodies = [body].flat();
      if (bodies.length !== places.length) throw new Fault(`it takes ${places.length} bodies, not ${bodies.length}`);
      for (const each of bodies) this.#checkFree(each);
      this.#link(object, bodies, places, instanced ? this.#freeTwinsOf(object) : null, null);
    });
  }

  /**
   * Puts every object and instance where its body is, and shapes every deformable, liquid and heap of grains. Call it
   * once a frame. `alpha` blends from the pose before the last step, at 0, to the present one, at 1: pass a Runner's.
   */
  sync(alpha = 1): void {
    const { objects, batch, poses, instanced, deformables, particles } = this.#currentPlan();
    batch.readPoses(poses, alpha);
    for (let i = 0; i < objects.length; i++) {
      const { writer, at } = objects[i] as Placing;
      if (writer instanceof ObjectWriter) writer.write(poses, at, this.#parent);
      else writer.write(this.#parent, this.#isPlaced);
    }
    this.#parent.forget();
    for (let i = 0; i < instanced.length; i++) instanced[i]?.write(alpha);
    for (let i = 0; i < deformables.length; i++) deformables[i]?.write(alpha);
    for (let i = 0; i < particles.length; i++) particles[i]?.write(alpha);
  }

  /** The live body of an object, or else of its nearest ancestor that has one, or null. It suits a Raycaster's hits. */
  bodyOf(object: Object3D, instance = 0): Body | null {
    this.#currentPlan();
    for (let at: Object3D | null = object; at; at = at.parent) {
      const link = this.#byObject.get(at);
      // The children of an InstancedMesh follow none of its instances, nor do those of a deformable's mesh follow it.
      if (at !== object && !(link?.writer instanceof ObjectWriter)) continue;
      const body = link?.bodies[link.writer instanceof InstanceWriter ? instance : 0];
      if (body && !body.destroyed) return body;
      if (isAlive(link)) break;
    }
    return null;
  }

  /**
   * The object of a body, even of a destroyed one, or null. With the `child` of a hit or a contact, it is the mesh
   * within that object that was touched.
   */
  objectOf(body: Body, child = -1): Object3D | null {
    const link = this.#byBody.get(body)?.link;
    return link ? (partOf(link.fitting?.meshes ?? [], child) ?? link.writer.object) : null;
  }

  /** Which instance of its `InstancedMesh` a body is, or -1. */
  instanceOf(body: Body): number {
    return this.#byBody.get(body)?.instance ?? -1;
  }

  /** Destroys the bodies of an object and of its descendants, and frees their shapes. The objects stay in the scene. */
  remove(object: Object3D): void {
    this.#checkObject('remove', object);
    object.traverse((each) => {
      const link = this.#byObject.get(each);
      // A twin only borrows the bodies of the mesh above it.
      if (link?.writer.object === each) this.#end(link);
    });
  }

  /** Removes every object. The world lives on, with any other bodies. */
  dispose(): void {
    const links = this.world.destroyed ? this.#plan?.links : this.#currentPlan().links;
    for (const link of links ?? []) this.#end(link);
    driversOf(this.world).delete(this.#leadCapes);
    watchersOf(this.world).all.delete(this.#watch);
    this.#watch.keep([]);
    this.#byBody = new WeakMap();
    this.#byObject = new WeakMap();
    this.#plan = null;
  }

  /** Notes each link in `made`, so that a refusal further down can undo them all. */
  #add(object: Object3D, options: Options, made: Link[]): readonly Body[] {
    const optionsOf = (i: number) => (typeof options === 'function' ? options(i) : options);
    let first = typeof options === 'function' ? undefined : options;
    const link = this.#linking('add', object, () => {
      if (!isInstanced(object)) this.#addTangled(object, inherit(first), made);
      return this.#fit(object, (i) => {
        const own = optionsOf(i);
        if (i === 0) first = own;
        return own;
      });
    });
    made.push(link);
    const inherited = inherit(first);
    if (isInstanced(object)) {
      this.#addTangled(object, inherited, made);
      this.#addChildren(object, inherited, made);
    }
    for (const each of descendantsOf(object)) {
      if (this.#staysBehind(each, object)) this.#addChildren(each, inherited, made);
    }
    return link.bodies;
  }

  /** three.js draws a child of an `InstancedMesh` once, and it follows no instance, so it needs a body of its own. */
  #addChildren(mesh: Object3D, options: ObjectOptions, made: Link[]): void {
    for (const child of mesh.children) {
      const taken = this.#takenFrom(child);
      const lacking = naming(this.#engine, `add: ${describe(child)}`, () => lacksBodies(child, taken));
      if (lacking) this.#add(child, options, made);
      else if (isInstanced(child) && taken(child) !== 'branch') this.#addChildren(child, options, made);
    }
  }

  /** An instanced mesh with twins cannot be a rigid part of a body that leaves some of its descendants behind. */
  #addTangled(root: Object3D, options: ObjectOptions, made: Link[]): void {
    for (const mesh of descendantsOf(root).filter(isInstanced)) {
      const tangled = twinsOf(mesh).length > 0 && descendantsOf(mesh).some((each) => this.#staysBehind(each, root));
      if (tangled && lacksBodies(mesh, this.#taken)) this.#add(mesh, options, made);
    }
  }

  /** Whether `object` is a twin of `root` or of a mesh above it, so that no body of `root` carries its children. */
  #staysBehind(object: Object3D, root: Object3D): boolean {
    const link = this.#byObject.get(object);
    if (!link || link.writer.object === object || !isAlive(link)) return false;
    return !ancestorsOf(link.writer.object).includes(root);
  }

  /** What a body of `root` leaves out. */
  #takenFrom(root: Object3D): (object: Object3D) => Taken {
    return (object) => (this.#staysBehind(object, root) ? 'branch' : this.#taken(object));
  }

  /** Refuses a twin that is in another body, which it would leave when the instances move. */
  #freeTwinsOf(mesh: InstancedMesh): InstancedMesh[] {
    const twins = twinsOf(mesh);
    for (const twin of twins) {
      const above = ancestorsOf(twin);
      const holds = (each: Object3D) => this.#hasBody(each) && this.#byObject.get(each)?.fitting?.meshes.includes(twin);
      const holder = this.#taken(twin)
        ? this.#byObject.get(twin)?.writer.object
        : above.slice(0, above.indexOf(mesh)).find(holds);
      if (!holder) continue;
      const subject = `${describe(twin)} shares its instanceMatrix, but has a body already`;
      throw new Fault(`${subject}; remove ${describe(holder)} first`);
    }
    return twins;
  }

  #fit(object: Object3D, optionsOf: (instance: number) => ObjectOptions): Link {
    const instanced = isInstanced(object);
    const places = instanced ? placesOfInstances(object) : [placeOf(object)];
    const twins = instanced ? this.#freeTwinsOf(object) : [];
    const solidTwins = twins.filter((twin) => descendantsOf(object).includes(twin));
    const taken = this.#takenFrom(object);
    const fitting = new Fitting(this.world, this.#geometries);
    const bodies: Body[] = [];
    try {
      for (const [i, place] of places.entries()) {
        const findParts = () =>
          instanced ? partsOfInstance(object, solidTwins, i, place.stretch) : partsOf(object, place, taken);
        bodies.push(fitting.body(place, optionsOf(i), findParts));
      }
    } catch (error) {
      for (const body of bodies) body.destroy();
      fitting.release();
      throw error;
    }
    return this.#link(object, bodies, places, instanced ? twins : null, fitting);
  }

  #checkFree(body: Body): void {
    if (!(body instanceof this.#engine.Body)) throw new Fault('body must be a Body');
    if (body.world !== this.world) throw new Fault('the body is of another world', 'WRONG_WORLD');
    if (body.destroyed) throw new Fault('the body has been destroyed', 'DESTROYED');
    if (this.#byBody.has(body)) throw new Fault(`body ${body.id} has an object already`);
  }

  #checkObject(call: string, object: Object3D): void {
    if (object?.isObject3D) return;
    throw new this.#engine.PhysicsError('INVALID_ARGUMENT', `${call}: object must be an Object3D`);
  }

  #linking<T>(call: string, object: Object3D, work: () => T): T {
    this.#checkObject(call, object);
    return naming(this.#engine, `${call}: ${describe(object)}`, () => {
      const link = this.#byObject.get(object);
      if (link?.writer.object === object) {
        if (isAlive(link)) throw new Fault('it has a body already; remove it first');
        this.#end(link);
      } else if (link && isAlive(link)) {
        throw new Fault(`it follows the instances of ${describe(link.writer.object)}; remove that first`);
      }
      return work();
    });
  }

  /** `twins` is null unless the bodies are those of instances. */
  #link(
    object: Object3D,
    bodies: readonly Body[],
    places: readonly Place[],
    twins: readonly InstancedMesh[] | null,
    fitting: Fitting | null,
  ): Link {
    const writer = twins
      ? new InstanceWriter(object as InstancedMesh, twins, this.world.batch(bodies), places)
      : new ObjectWriter(object, (places[0] as Place).stretch);
    return this.#enter({ bodies, writer, twins: (twins ?? []).map((twin) => new TwinWriter(twin, object)), fitting });
  }

  #deform<Kind extends Deformable>(call: string, mesh: Mesh, make: (mesh: Mesh) => Made<Kind>): Kind {
    const { deformable, writer } = this.#linking(call, mesh, () => make(mesh));
    this.#linkWatched(writer);
    return deformable;
  }

  #linkWatched(writer: DeformableWriter | ParticleWriter): void {
    this.#enter({ bodies: [writer.body], writer, twins: [], fitting: null });
    watchersOf(this.world).all.add(this.#watch);
  }

  #enter(link: Link): Link {
    const instanced = link.writer instanceof InstanceWriter;
    for (const [i, body] of link.bodies.entries()) this.#byBody.set(body, { link, instance: instanced ? i : -1 });
    this.#claimObjects(link);
    this.#stale = true;
    return link;
  }

  #claimObjects(link: Link): void {
    this.#byObject.set(link.writer.object, link);
    for (const twin of link.twins) this.#byObject.set(twin.object, link);
  }

  #end({ bodies, writer, twins, fitting }: Link): void {
    for (const body of bodies) body.destroy();
    if (!(writer instanceof InstanceWriter)) writer.letGo();
    for (const twin of twins) twin.letGo();
    fitting?.release();
  }

  /** The world hands out a new list of bodies whenever any has come or gone, by whatever call. */
  #currentPlan(): Plan {
    const plan = this.#plan;
    let current = plan !== null && !this.#stale && plan.bodies === this.world.bodies;
    for (let i = 0; plan && current && i < plan.objects.length; i++) {
      const { writer, parent } = plan.objects[i] as Placing;
      current = writer.object.parent === parent;
    }
    return current ? (plan as Plan) : this.#replan();
  }

  #replan(): Plan {
    const { bodies } = this.world;
    const links = new Set<Link>();
    for (const body of bodies) {
      const link = this.#byBody.get(body)?.link;
      if (link) links.add(link);
    }
    for (const link of this.#plan?.links ?? []) if (!links.has(link)) this.#end(link);

    const singles: Body[] = [];
    const objects: Placing[] = [];
    const instanced: InstanceWriter[] = [];
    const deformables: DeformableWriter[] = [];
    const particles: ParticleWriter[] = [];
    for (const link of links) {
      const { writer } = link;
      this.#claimObjects(link);
      if (writer instanceof DeformableWriter) {
        deformables.push(writer);
        continue;
      }
      if (writer instanceof ParticleWriter) {
        particles.push(writer);
        continue;
      }
      const at = POSE_LENGTH * singles.length;
      for (const each of writer instanceof InstanceWriter ? link.twins : [writer]) {
        objects.push({ writer: each, at, parent: each.object.parent, depth: depthOf(each.object) });
      }
      if (writer instanceof InstanceWriter) instanced.push(writer);
      else singles.push(link.bodies[0] as Body);
    }
    objects.sort((first, second) => first.depth - second.depth);
    this.#plan = {
      bodies,
      links,
      objects,
      batch: this.world.batch(singles),
      poses: new Float64Array(POSE_LENGTH * singles.length),
      instanced,
      deformables,
      particles,
    };
    this.#watch.keep([...deformables, ...particles]);
    this.#stale = false;
    return this.#plan;
  }
}
