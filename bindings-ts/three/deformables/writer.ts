import { type BufferGeometry, Matrix4, type Mesh, type SkinnedMesh, Sphere } from 'three';
import type { Body, Deformable } from '../../api/index.js';
import { renewWorldMatrix } from '../world-matrix.js';
import type { Cape } from './cape.js';
import { bindToOneBone, boneFrame, type Form, renewBounds } from './form.js';

const [frame, inverse] = [new Matrix4(), new Matrix4()];

/** Gives a mesh the shape of a rope, a cloth or a soft body. The mesh keeps its transform, which its geometry undoes. */
export class DeformableWriter {
  readonly object: Mesh;
  readonly body: Body;
  readonly cape: Cape | null;
  /** Whether it may have moved since it was drawn. */
  moved = true;
  readonly #form: Form;
  /** For a skin: the geometry that it had, and the one bone that it is now bound to. */
  readonly #skin: BufferGeometry | null;
  readonly #bone: number;
  /** What it was last drawn for. */
  readonly #frame = new Matrix4();
  #pose = 0;
  /** Whether as many tears as before may be other ones. */
  #replaced = true;

  constructor(mesh: Mesh, deformable: Deformable, form: Form, cape: Cape | null = null) {
    this.object = mesh;
    this.body = deformable.body;
    this.cape = cape;
    this.#form = form;
    this.#bone = bindToOneBone(mesh, form.geometry);
    this.#skin = this.#bone < 0 ? null : mesh.geometry;
    this.write(1);
    this.moved = true;
  }

  /** A call or a restore may have changed anything about it. */
  forget(): void {
    this.moved = this.#replaced = true;
    this.cape?.forget();
  }

  write(alpha: number): void {
    const mesh = this.object;
    const form = this.#form;
    const { awake } = this.body;
    const pose = this.cape?.renew() ?? 0;
    if (this.#skin) boneFrame(mesh as SkinnedMesh, this.#bone, frame);
    else frame.copy(renewWorldMatrix(mesh));
    if (!awake && !this.moved && pose === this.#pose && frame.equals(this.#frame)) return;

    // The last picture before it sleeps must be of where it stopped.
    const points = form.read(awake ? alpha : 1);
    this.cape?.catchUp(points);
    form.renewIndex(this.#replaced);
    form.draw(points, frame, inverse.copy(frame).invert());
    this.#frame.copy(frame);
    this.#pose = pose;
    this.moved = awake;
    this.#replaced = false;

    const { geometry } = form;
    mesh.geometry = geometry;
    geometry.getAttribute('position').needsUpdate = geometry.getAttribute('normal').needsUpdate = true;
    renewBounds(geometry);
    if (this.#skin) this.#renewSkinBounds(mesh as SkinnedMesh);
  }

  /** A skin goes back to its bones. Any other mesh keeps its last shape. */
  letGo(): void {
    this.forget();
    if (!this.#skin || this.object.geometry !== this.#form.geometry) return;
    this.#form.geometry.dispose();
    Object.assign(this.object, { geometry: this.#skin, boundingBox: null, boundingSphere: null });
  }

  /** A `SkinnedMesh` has bounds of its own, which come after its bones. */
  #renewSkinBounds(mesh: SkinnedMesh): void {
    mesh.boundingSphere ??= new Sphere();
    mesh.boundingSphere.copy(mesh.geometry.boundingSphere as Sphere);
    mesh.boundingSphere.applyMatrix4(inverse.copy(mesh.matrixWorld).invert().multiply(frame));
    (mesh as { boundingBox: unknown }).boundingBox = null;
  }
}
