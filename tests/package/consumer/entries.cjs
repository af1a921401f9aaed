// Loads both entries in both ways.
const required = [require('cairn-physics'), require('cairn-physics/threads')];

Promise.all([import('cairn-physics'), import('cairn-physics/threads')]).then((imported) => {
  const entries = [...required, ...imported];
  const names = entries.map((entry) => Object.keys(entry).sort());
  const worldClasses = new Set(entries.map((entry) => entry.World)).size;
  console.log(JSON.stringify({ names, worldClasses, version: required[0].version() }));
});
