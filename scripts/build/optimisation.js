// How hard each source is optimised for WebAssembly, where every byte is downloaded. Results do not depend on it.

// Branchy searches, which gain a few percent from the compiler's own inlining and unrolling.
const FAST = [
  /^c\/geometry\//,
  /^c\/collide\/(box|casts|clip|collide|gap|hull|meeting|reduce|rounds|surface|triangle)/,
  /^c\/shapes\/(mesh|sharp_edges|surface_)/,
  /^c\/world\/(broad_phase|compound_pairs|contact_points|narrow_phase|pair_contacts)/,
  /^c\/(query\/(body_tests|rays|search)|api\/queries)/,
];

// Setting up and inspecting. CN_COLD lets the compiler make calls of INLINE functions.
const COLD = [
  /^c\/geometry\/(hull_|quickhull)/,
  /^c\/shapes\/(compound|convex_mapped|hull_moments|material|scaled|\w*triangles)/,
  /^c\/world\/(joint_frames|joint_plans|joints|touching|validate)/,
  /^c\/query\/(debug_lines|outlines)/,
  /^c\/state\/hash/,
  /^c\/api\/(joint|world_api)/,
];

/** The rest, the solver included, is no slower at -Os: its kernels are inlined, unrolled and put in lanes by hand. */
export function optimisationOf(source) {
  const isIn = (patterns) => patterns.some((pattern) => pattern.test(source));
  if (isIn(COLD)) return ['-Oz', '-DCN_COLD'];
  return isIn(FAST) ? ['-O2'] : ['-Os'];
}

// Binaryen works for speed. LLVM follows each function's own level, and its vectorisers only add bytes.
export const LINK_OPTIMISATION = [
  ...['-O3', '-Wl,--lto-O2'],
  ...['-mllvm', '-vectorize-loops=false', '-mllvm', '-vectorize-slp=false'],
];
