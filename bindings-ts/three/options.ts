import type { BodyOptions, Shape } from '../api/index.js';

/** What `physics.add` takes: the options of a body, which starts where its object is. */
export interface ObjectOptions extends Omit<BodyOptions, 'position' | 'rotation'> {
  /**
   * What each mesh becomes. `'auto'`, the default, is a box, sphere, capsule, cylinder or cone if the geometry is one;
   * else a hull on a dynamic body or a sensor, and triangles on any other. `'hull'` is always its convex hull. `'mesh'`
   * keeps it concave: as triangles, or on a dynamic body or a sensor as convex pieces. A `Shape` is used as it is.
   */
  shape?: 'auto' | 'hull' | 'mesh' | Shape | undefined;
}
