/// <reference types="vite/client" />
import { GROUPS, type Scene, type Setup } from './scene.ts';

interface Named {
  /** The name of its file, and so of its link and its recordings. */
  name: string;
  title: string;
  about: string;
  source?: () => Promise<string>;
}

export type SceneEntry = Named & { scene: Scene };

/** Something that the gallery can show. */
export type Entry = Named & ({ scene: Setup } | { recording: Uint8Array });

const SCENES = import.meta.glob<Scene>('../scenes/*.ts', { eager: true, import: 'default' });
const SOURCES = import.meta.glob<string>('../scenes/*.ts', { query: '?raw', import: 'default' });

/** Every file in scenes/, in the order of the menu. */
export const CATALOGUE: SceneEntry[] = Object.entries(SCENES)
  .map(([path, scene]) => ({
    name: path.replace(/^.*\/|\.ts$/g, ''),
    title: scene.title,
    about: scene.about,
    scene,
    source: SOURCES[path],
  }))
  .sort(
    ({ scene: a }, { scene: b }) =>
      GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) ||
      (a.order ?? 10) - (b.order ?? 10) ||
      a.title.localeCompare(b.title),
  );
