// How hard each source is optimised for WebAssembly, where every byte is downloaded. Results do not depend on it.

// What is not in the inner loops of a usual step or ray.
const SMALL = [
  /^c\/shapes\/(?!mesh|sharp_edges|surface_)/,
  /^c\/collide\/(cone_sphere|convex_distance|curved|outline|overlaps|penetration|plane|casts|gap)/,
  /^c\/query\/(nearest|search)/,
  /^c\/world\/(arguments|bodies|events|impulses|loads|mass|review|sensors|strides)/,
  /^c\/solver\/(guard|soft\/bounce|joints\/(parts_prepare|seating))/,
  /^c\/state\//,
  /^c\/math\/(double_double|exact_)/,
  /^c\/api\/(?!queries)/,
];

// Setting up and inspecting. CN_COLD lets the compiler make calls of INLINE functions.
const COLD = [
  /^c\/geometry\/(hull_|quickhull)/,
  /^c\/shapes\/(compound|convex_mapped|hull_moments|material|scaled|\w*triangles)/,
  /^c\/world\/(joint_arguments|joint_frames|joint_plans|joints|touching|validate)/,
  /^c\/query\/(debug_lines|outlines)/,
  /^c\/state\/hash/,
  /^c\/state\/shape_(?!tree)/,
  /^c\/record\//,
  /^c\/api\/(joint|world_api)/,
];

/** The rest gains under 2% from -O3: its kernels are inlined, unrolled and put in lanes by hand. */
export function optimisationOf(source) {
  const isIn = (patterns) => patterns.some((pattern) => pattern.test(source));
  if (isIn(COLD)) return ['-Oz', '-DCN_COLD'];
  return isIn(SMALL) ? ['-Os'] : ['-O2'];
}

// Binaryen works for speed. LLVM follows each function's own level, and its vectorisers only add bytes.
export const LINK_OPTIMISATION = [
  ...['-O3', '-Wl,--lto-O2'],
  ...['-mllvm', '-vectorize-loops=false', '-mllvm', '-vectorize-slp=false'],
];
