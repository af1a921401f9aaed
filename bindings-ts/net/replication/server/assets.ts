// Makes the assets that describe a body. Equal ones have equal keys, so a link sends them once.

import type { Body, Character, Deformable, Shape, Vehicle } from '../../../api/index.js';
import { watchersOf } from '../../watchers.js';
import { writeDifferenceFrom } from '../wire/differences.js';
import { AssetKind } from '../wire/fragments.js';
import { standingOptions, Workshop } from '../workshop.js';
import type { Parcel } from './outbox.js';

export interface Asset {
  readonly kind: AssetKind;
  readonly key: string;
  readonly bytes: Uint8Array;
}

/** The files of each shape, by the key of the version that they differ from, or by '' for the whole. Links share them. */
const files = new WeakMap<Shape, Map<string, Uint8Array>>();
const MOST_FILES = 16;

function fileOf(shape: Shape, sinceKey: string, since?: Shape): Uint8Array {
  const known = files.get(shape) ?? new Map<string, Uint8Array>();
  files.set(shape, known);
  // Many bodies may come to one shape, each from a version of its own.
  if (known.size === MOST_FILES) for (const key of known.keys()) if (key !== '') known.delete(key);
  const file = known.get(sinceKey) ?? shape.serialize(since);
  known.set(sinceKey, file);
  return file;
}

export function shapeAsset(key: string, shape: Shape): Asset {
  return { kind: AssetKind.Shape, key, bytes: fileOf(shape, '') };
}

/** `base` is a version that the client has. */
export function differenceAsset(key: string, shape: Shape, base: Parcel): Asset {
  const file = fileOf(shape, base.asset.key, base.version as Shape);
  return { kind: AssetKind.Shape, key, bytes: writeDifferenceFrom(base.id, file) };
}

function textAsset(kind: AssetKind, value: object): Asset {
  const key = JSON.stringify(value);
  return { kind, key, bytes: Uint8Array.from(key, (letter) => letter.charCodeAt(0)) };
}

/** Most bodies have the options of one that was described shortly before, and reading options is slow. */
const recentOptions = new Map<number, Asset>();
const MOST_RECENT_OPTIONS = 256;

export function optionsAsset(body: Body): Asset {
  const fingerprint = watchersOf(body.world).fingerprint(body);
  if (recentOptions.size === MOST_RECENT_OPTIONS) recentOptions.clear();
  const asset = recentOptions.get(fingerprint) ?? readOptions(body);
  recentOptions.set(fingerprint, asset);
  return asset;
}

function readOptions(body: Body): Asset {
  const defaults = Workshop.of(body.world.engine).defaults as Record<string, unknown>;
  const given = Object.entries(standingOptions(body.get())).filter(
    ([name, value]) => value !== defaults[name] && String(value) !== String(defaults[name]),
  );
  return textAsset(AssetKind.BodyOptions, Object.fromEntries(given));
}

export function partAsset(part: Character | Vehicle): Asset {
  const size = 'wheels' in part ? {} : { radius: part.radius, height: part.height };
  return textAsset(AssetKind.PartOptions, { kind: part.kind, enabled: part.enabled, ...size, ...part.get() });
}

/** Its mass is left out, since that follows from the part's options, and changes in each step of a winch. */
export function deformableBodyAsset(body: Body): Asset {
  const { friction, layer, events, enabled } = body.get();
  return textAsset(AssetKind.BodyOptions, { friction, layer, events, enabled });
}

/** A rope's length is in its frames, and a copy keeps no dents of its own. */
export function deformableAsset(deformable: Deformable): Asset {
  const { length, yieldStress, ...options } = deformable.get() as Record<string, unknown>;
  return textAsset(AssetKind.PartOptions, { kind: deformable.kind, ...options });
}
