import type { BufferGeometry, Material } from 'three';

/** What `physics.draw` takes with a liquid. */
export interface DrawLiquidOptions {
  /** By default, a `MeshPhysicalMaterial` of its own that looks like water. The surface has no `uv`. */
  material?: Material | undefined;
}

/** What `physics.draw` takes with grains. */
export interface DrawGrainsOptions {
  /** By default, a `MeshStandardMaterial` of its own that looks like sand. */
  material?: Material | undefined;
  /** One grain, about 1 across, which is scaled by the spacing. By default, a speckled pebble of 20 faces. */
  geometry?: BufferGeometry | undefined;
}
