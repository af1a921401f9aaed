import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** These run against both modules. The physics needs only one, since the golden scenes show that both give the same bits. */
const MODULE_TESTS = ['tests/api/**/*.test.{js,ts}', 'tests/formats/*.test.js'];

/** These run again with the coupled solver as the default. Most suites of game parts choose both solvers themselves. */
const COUPLED_TESTS = [
  'tests/api/{events,kinematic,materials,parts,pre-solve,sleep,touching}.test.js',
  'tests/physics/{impact,joint-axes,joint-kinds,joint-settings,locks}.test.js',
];

/** A project whose tests get one of the built bundles when they import the package. */
function project(name, include, bundle, env) {
  const built = (file) => fileURLToPath(new URL(`dist/${file}`, import.meta.url));
  const alias = [
    { find: /^cairn-physics(\/threads)?$/, replacement: built(bundle) },
    { find: /^cairn-physics\/(three|gltf|net)$/, replacement: built('$1.js') },
  ];
  return {
    resolve: { alias },
    test: {
      name,
      include,
      env: { CAIRN_BUILD: name, ...env },
      // With the optimiser on the main thread, what it compiles, and so what makes garbage, does not follow the load.
      execArgv: ['--expose-gc', '--no-concurrent-recompilation'],
      // Only against hangs: no test is about time.
      testTimeout: 240_000,
      hookTimeout: 600_000,
      // Node loads the bundles itself, so what is tested is what is shipped.
      server: { deps: { external: [/\/dist\/[\w-]+\.c?js$/] } },
    },
  };
}

/** The three.js tests again, on the lowest release that package.json allows. */
function lowestThree() {
  const { resolve, test } = project('three-lowest', ['tests/three/*.test.js'], 'node.js');
  const alias = [...resolve.alias, { find: /^three(?=\/|$)/, replacement: 'three-lowest' }];
  // The alias reaches only the files that Vitest loads itself.
  const deps = {
    external: [/\/dist\/node[\w-]*\.c?js$/],
    inline: [/\/dist\/three\.js$/, /\/three-lowest\/examples\//],
  };
  return { resolve: { alias }, test: { ...test, server: { deps } } };
}

export default defineConfig({
  test: {
    projects: [
      project('pthread', [...MODULE_TESTS, 'tests/physics/**/*.test.{js,ts}', 'tests/model/*.test.js'], 'node.js'),
      project('plain', MODULE_TESTS, 'browser.js'),
      project('coupled', COUPLED_TESTS, 'node.js', { CAIRN_SOLVER: 'Coupled' }),
      project('golden', ['tests/golden/**/*.test.js'], 'node.js'),
      project('scenes', ['tests/three/*.test.js', 'tests/gltf/*.test.js', 'tests/decomposition/*.test.js'], 'node.js'),
      lowestThree(),
      project('net', ['tests/net/**/*.test.js'], 'node.js'),
      project('bench', ['tests/bench/**/*.test.js'], 'node.js'),
      project('docs', ['tests/docs/*.test.js'], 'node.js'),
      project('package', ['tests/package/**/*.test.js'], 'node.js'),
      project('browser', ['tests/browser/**/*.test.js'], 'node.js'),
    ],
  },
});
