// `cairn run`: simulates a glTF file, and says where its bodies ended.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Motion, World } from 'cairn-physics';
import { type GltfIO, type GltfLevel, loadGltf } from 'cairn-physics/gltf';
import { type Command, STEPS_A_SECOND } from './arguments.ts';
import { checkWithin, fault, readWithin } from './files.ts';
import { EXIT, printRefusal } from './outcome.ts';

/** It reads regular files of a bounded size, and nothing from a network. */
async function makeIO(limit: number): Promise<GltfIO> {
  const { Logger, NodeIO } = await import('@gltf-transform/core').catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw fault(error.code, 'cairn run needs glTF-Transform: npm install @gltf-transform/core');
  });
  class LocalIO extends NodeIO {
    protected override resolve(base: string, uri: string): string {
      if (/^([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(uri)) throw new Error(`it names ${uri}, and only local files are read`);
      return super.resolve(base, uri);
    }

    protected override async readURI(path: string): Promise<never> {
      return readWithin(path, limit) as never;
    }
  }
  // Physics needs no images, so they may be missing.
  const io = new LocalIO().setStrictResources(false).setLogger(new Logger(Logger.Verbosity.SILENT));
  // NodeIO's own readURI would have waited for this.
  await io.init();
  return io;
}

function movingBodies(level: GltfLevel) {
  return level.bodies
    .filter(({ motion }) => motion !== Motion.Static)
    .map((body) => ({
      node: level.nodeOf(body)?.index,
      name: level.nodeOf(body)?.name,
      position: [body.x, body.y, body.z],
      rotation: [body.qx, body.qy, body.qz, body.qw],
      awake: body.awake,
    }));
}

function describe(bodies: ReturnType<typeof movingBodies>): string[] {
  // Quoted, so that a name cannot steer the terminal.
  const labels = bodies.map(({ node, name }) => `node ${node}${name ? ` ${JSON.stringify(name)}` : ''}`);
  const width = labels.reduce((most, label) => Math.max(most, label.length), 0);
  const columns = (values: number[]) =>
    values.map((value) => Number(value.toFixed(3)).toFixed(3).padStart(7)).join(' ');
  return bodies.map(({ position, rotation, awake }, i) =>
    [
      labels[i]?.padEnd(width),
      `at ${columns(position)}`,
      `turned ${columns(rotation)}`,
      awake ? 'awake' : 'asleep',
    ].join('  '),
  );
}

export async function run({ files, ticks, record, json, limits }: Command): Promise<number> {
  const file = files[0] as string;
  const world = new World();
  try {
    checkWithin(file, limits.bytes);
    const level = await loadGltf(world, await makeIO(limits.bytes), resolve(file));
    if (level.bodies.length > limits.bodies) {
      throw fault('DATA_OVER_LIMIT', `it has ${level.bodies.length} bodies, and --max-bodies is ${limits.bodies}`);
    }
    const recording = record === undefined ? undefined : world.record();
    for (let tick = 0; tick < ticks; tick++) world.step(1 / STEPS_A_SECOND);
    if (recording) writeFileSync(record as string, recording.finish());

    const [bodies, hash] = [movingBodies(level), world.hash()];
    const summary = `${ticks} ticks, ${bodies.length} moving and ${level.bodies.length - bodies.length} static bodies`;
    if (json) console.log(JSON.stringify({ file, ticks, bodies, hash }, null, 2));
    else console.log([...describe(bodies), summary, `hash ${hash}`].join('\n'));
    return EXIT.ok;
  } catch (error) {
    return printRefusal(file, error, json);
  }
}
