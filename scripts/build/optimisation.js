// How hard each source is optimised for WebAssembly, where every byte is downloaded. Results do not depend on it.

// The inner loops of a usual step or ray. They gain under 2% more from -O3: they are inlined and unrolled by hand.
const HOT = [
  /^c\/geometry\/(gjk|packed_tree|simplex|tree)/,
  /^c\/collide\/(box|clip|collide|hull_axes|hulls|meeting|reduce|surface|triangle)/,
  /^c\/shapes\/(mesh|rays|sharp_edges|surface_)/,
  /^c\/world\/(colliders|proxies)/,
  /^c\/contacts\/(ball_contacts|broad_phase|compound_pairs|contact_points|narrow_phase|pair_contacts|recycling)/,
  /^c\/solver\/(finalize|gyroscopic|integrate|soft\/(passes|prepare|store))/,
  /^c\/(solver\/joints\/element_(passes|rows)|world\/joints\/measures)/,
  /^c\/solver\/(coupled\/(newton|rest|terms)|sparse\/cholesky)/,
  /^c\/solver\/mechanisms\/(aiming|bounds|energy|mechanisms|system)/,
  /^c\/query\/rays/,
  /^c\/state\/(restore|stored_pairs)/,
];

// Setting up and inspecting. CN_COLD lets the compiler make calls of INLINE functions.
const COLD = [
  /^c\/geometry\/(decompose\/(decompose|repeats)|hull_)/,
  /^c\/shapes\/(compound|convex_mapped|decomposed|footprint|hull_moments|immersion|material|nearest_points|scaled|silhouettes|wireframes|\w*triangles)/,
  /^c\/world\/(joints\/(arguments|frames|plans|joints)|exclusions|filters|loads|part_store|validate)/,
  /^c\/query\/(debug_lines|nearest|outlines)/,
  /^c\/contacts\/(clumps|contact_rules|sensors|strides|touching)/,
  /^c\/collide\/(cone_sphere|flattening|penetration)/,
  /^c\/solver\/(impacts\/joint_rows|rewind)/,
  /^c\/parts\/(kinds|life|ragdoll|stepping|forces\/(explosion|field\.|field_lines|force|grab|neighbors))/,
  /^c\/parts\/(character\/(character|escape|legs|pieces)|forces\/(exposure|immersion))/,
  /^c\/solver\/coupled\/(choice|joint_|mending|pinch)/,
  /^c\/state\/(hash|stored_parts)/,
  /^c\/state\/shape_(?!tree)/,
  /^c\/(record|replay)\//,
  /^c\/(base\/errors|schema\/(records|sizes)|api\/sized_calls|state\/saved_world)/,
  /^c\/parts\/vehicle\/(checks|defaults|vehicle)/,
  /^c\/api\/(body_changes|joints|part|state|world_api)/,
];

export function optimisationOf(source) {
  const isIn = (patterns) => patterns.some((pattern) => pattern.test(source));
  if (isIn(COLD)) return ['-Oz', '-DCN_COLD'];
  return isIn(HOT) ? ['-O2'] : ['-Os'];
}

// Binaryen works for speed. LLVM follows each function's own level, and its vectorisers only add bytes.
export const LINK_OPTIMISATION = [
  ...['-O3', '-Wl,--lto-O2'],
  ...['-mllvm', '-vectorize-loops=false', '-mllvm', '-vectorize-slp=false'],
];
