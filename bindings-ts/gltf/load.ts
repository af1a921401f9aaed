// The way in through glTF-Transform, which the caller brings.
import type { World } from '../api/index.js';
import { engineOf, Fault, isRecord, renamed } from '../scene/faults.js';
import type { Loader, PlainAccessor } from './accessors.js';
import { buildLevel } from './build.js';
import { corrupt } from './entry.js';
import type { GltfLevel } from './level.js';
import { DRACO } from './meshes.js';
import type { GltfOptions } from './options.js';
import { planLevel } from './plan.js';
import { readSettings } from './settings.js';

/** glTF-Transform's `JSONDocument`: a file's JSON, and its buffers by URI. */
export interface GltfJson {
  /** The whole of the JSON. */
  json: object;
  /** The bytes of each buffer. */
  resources: Record<string, Uint8Array>;
}

/** What is used of glTF-Transform's `NodeIO` or `WebIO`. */
export interface GltfIO {
  /** Reads a .gltf or .glb file, and the files that it names. */
  readAsJSON(uri: string): Promise<GltfJson>;
  /** Opens the bytes of a .glb file. */
  binaryToJSON(glb: Uint8Array): Promise<GltfJson>;
  /** Decodes accessors. */
  readJSON(document: GltfJson): Promise<{ getRoot(): { listAccessors(): { getArray(): ArrayLike<number> | null }[] } }>;
}

/** The parts of the JSON that lead to data. */
interface Data {
  buffers: { uri?: string }[];
  bufferViews: { buffer: number; byteOffset?: number; byteLength: number; extensions?: object }[];
  accessors: object[];
  extensionsRequired?: string[];
}

interface DracoPrimitive {
  attributes: { POSITION: number };
  indices?: number;
  extensions: Record<typeof DRACO, { bufferView: number; attributes: { POSITION: number } }>;
}

/** The name under which glTF-Transform keeps the binary chunk of a .glb file. */
const GLB_BUFFER = '@glb.bin';

/** Hands glTF-Transform files with only what is asked for, so that textures and unknown extensions are no obstacle. */
class TransformLoader implements Loader {
  readonly #io: GltfIO;
  readonly #data: Data;
  readonly #resources: GltfJson['resources'];
  readonly #wanted: PlainAccessor[] = [];
  #arrays: Promise<ArrayLike<number>[]> | undefined;

  constructor(io: GltfIO, { json, resources }: GltfJson) {
    this.#io = io;
    this.#data = json as Data;
    this.#resources = resources;
  }

  async read(accessor: PlainAccessor): Promise<ArrayLike<number>> {
    this.#checkLength(accessor.bufferView);
    const place = this.#wanted.push(accessor) - 1;
    this.#arrays ??= Promise.resolve().then(() => this.#readWanted());
    return (await this.#arrays)[place] as ArrayLike<number>;
  }

  async decode(json: object): ReturnType<Loader['decode']> {
    const { attributes, indices, extensions } = json as DracoPrimitive;
    const { bufferView, attributes: ids } = extensions[DRACO];
    const sources = indices === undefined ? [attributes.POSITION] : [attributes.POSITION, indices];
    const primitive = {
      attributes: { POSITION: 0 },
      indices: indices === undefined ? undefined : 1,
      extensions: { [DRACO]: { bufferView: 0, attributes: { POSITION: ids.POSITION } } },
    };
    const [vertices, corners] = await this.#readFile([bufferView], {
      accessors: sources.map((index) => ({ ...this.#data.accessors[index], bufferView: undefined })),
      meshes: [{ primitives: [primitive] }],
      extensionsUsed: [DRACO],
      extensionsRequired: [DRACO],
    });
    return [vertices as ArrayLike<number>, corners];
  }

  /** glTF-Transform would read whatever lies in memory after a buffer that is cut short. */
  #checkLength(index: number): void {
    const { buffer, byteOffset = 0, byteLength, extensions } = this.#data.bufferViews[index] as Data['bufferViews'][0];
    const { uri = GLB_BUFFER } = this.#data.buffers[buffer] as Data['buffers'][0];
    const bytes = this.#resources[uri];
    // A compressed view has its data elsewhere, and a data URI may not have been decoded yet.
    if (!bytes && (extensions || uri.startsWith('data:'))) return;
    if (!bytes || bytes.length < byteOffset + byteLength) throw new Error(`buffers[${buffer}] is missing or cut short`);
  }

  #readWanted(): Promise<ArrayLike<number>[]> {
    const views = [...new Set(this.#wanted.map(({ bufferView }) => bufferView))];
    const places = new Map(views.map((view, place) => [view, place]));
    const used = [...new Set(views.flatMap((view) => Object.keys(this.#data.bufferViews[view]?.extensions ?? {})))];
    return this.#readFile(views, {
      accessors: this.#wanted.map((accessor) => ({ ...accessor, bufferView: places.get(accessor.bufferView) })),
      extensionsUsed: used,
      extensionsRequired: used.filter((name) => this.#data.extensionsRequired?.includes(name)),
    });
  }

  async #readFile(views: readonly number[], rest: object): Promise<ArrayLike<number>[]> {
    const { buffers, bufferViews } = this.#data;
    const json = { asset: { version: '2.0' }, buffers, bufferViews: views.map((view) => bufferViews[view]), ...rest };
    const document = await this.#io.readJSON({ json, resources: this.#resources });
    return document
      .getRoot()
      .listAccessors()
      .map((accessor) => accessor.getArray() ?? []);
  }
}

async function open(io: GltfIO, file: string | Uint8Array | ArrayBuffer | GltfJson): Promise<GltfJson> {
  if (typeof io?.readJSON !== 'function') throw new Fault("io must be glTF-Transform's NodeIO or WebIO");
  try {
    if (typeof file === 'string') return await io.readAsJSON(file);
    // The copy is aligned, as glTF-Transform needs.
    if (file instanceof Uint8Array || file instanceof ArrayBuffer)
      return await io.binaryToJSON(new Uint8Array(file).slice());
  } catch (error) {
    throw corrupt(`it cannot be read as glTF: ${(error as Error).message}`);
  }
  if (isRecord(file?.resources)) return file;
  throw new Fault('file must be a path, the bytes of a .glb file, or { json, resources }');
}

/**
 * Adds the physics of a glTF file's default scene to a world, with the same bits as `gltfPlugin`. `io` is
 * glTF-Transform's `NodeIO` or `WebIO`. `file` is a path or URL for it to read, the bytes of a .glb file, or what its
 * `readAsJSON` gives. A broken file rejects with a `PhysicsError`, and adds nothing.
 */
export async function loadGltf(
  world: World,
  io: GltfIO,
  file: string | Uint8Array | ArrayBuffer | GltfJson,
  options: GltfOptions = {},
): Promise<GltfLevel> {
  const engine = engineOf('loadGltf', world);
  try {
    const settings = readSettings(options);
    const document = await open(io, file);
    const plan = planLevel(engine, document.json, settings);
    await plan.meshes.load(new TransformLoader(io, document));
    return buildLevel(world, plan, settings.lengthUnit)[0];
  } catch (error) {
    throw renamed(engine, 'loadGltf', error);
  }
}
