export interface Settings {
  bodies: number;
  threads: number;
}

/** Reads the page's query, such as `?bodies=5000&threads=2`. */
export function readSettings(query: URLSearchParams): Settings {
  function whole(name: string, max: number, fallback: number): number {
    const text = query.get(name);
    if (text === null) return fallback;
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new Error(`"${name}" in the address must be a whole number from 1 to ${max}, not "${text}".`);
  }
  return {
    bodies: whole('bodies', 50_000, 3000),
    threads: whole('threads', 32, Math.min(4, navigator.hardwareConcurrency)),
  };
}
