/// <reference types="vite/client" />
import { GROUPS, type Scene } from './scene.ts';

export interface Entry {
  /** The name of its file, and so of its link. */
  name: string;
  scene: Scene;
  source?: () => Promise<string>;
}

const SCENES = import.meta.glob<Scene>('../scenes/*.ts', { eager: true, import: 'default' });
const SOURCES = import.meta.glob<string>('../scenes/*.ts', { query: '?raw', import: 'default' });

/** Every file in scenes/, in the order of the menu. */
export const CATALOGUE: Entry[] = Object.entries(SCENES)
  .map(([path, scene]) => ({ name: path.replace(/^.*\/|\.ts$/g, ''), scene, source: SOURCES[path] }))
  .sort(
    ({ scene: a }, { scene: b }) =>
      GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) ||
      (a.order ?? 10) - (b.order ?? 10) ||
      a.title.localeCompare(b.title),
  );
