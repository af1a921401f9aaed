import type { Material } from './material.js';

/** The name of a preset in `materials` and `densities`. */
export type MaterialName = 'ice' | 'wood' | 'steel' | 'rubber' | 'concrete' | 'glass' | 'plastic' | 'cork';

// Round figures for each on itself, dry: sliding and static friction, restitution, rolling resistance, and kg/m³.
const TABLE: Record<MaterialName, readonly [number, number, number, number, number]> = {
  ice: [0.03, 0.1, 0.05, 0.002, 917],
  wood: [0.35, 0.5, 0.25, 0.01, 600],
  steel: [0.45, 0.7, 0.3, 0.001, 7850],
  rubber: [0.9, 1.1, 0.8, 0.015, 1100],
  concrete: [0.7, 0.9, 0.05, 0.01, 2400],
  glass: [0.4, 0.9, 0.4, 0.001, 2500],
  plastic: [0.25, 0.35, 0.35, 0.005, 950],
  cork: [0.55, 0.7, 0.3, 0.03, 240],
};

function column<Value>(read: (row: (typeof TABLE)[MaterialName]) => Value): Readonly<Record<MaterialName, Value>> {
  const entries = Object.entries(TABLE).map(([name, row]) => [name, read(row)]);
  return Object.freeze(Object.fromEntries(entries));
}

/** Everyday surfaces, to spread into a body's options or to give to a child or a triangle. */
export const materials: Readonly<Record<MaterialName, Readonly<Material>>> = column(
  ([friction, staticFriction, restitution, rollingResistance]) =>
    Object.freeze({ friction, staticFriction, restitution, rollingResistance }),
);

/** Their densities, in kg/m³. Divide by the cube of a world's `lengthUnit`. */
export const densities: Readonly<Record<MaterialName, number>> = column((row) => row[4]);
