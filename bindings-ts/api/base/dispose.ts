/// <reference lib="esnext.disposable" preserve="true" />

interface Destroyable {
  destroy(): void;
}

/** Makes `using` destroy the objects of a class. */
export function disposeByDestroying(prototype: Destroyable): void {
  // Where the language has no such symbol, compilers that lower `using` look for the registered one.
  Object.defineProperty(prototype, Symbol.dispose ?? Symbol.for('Symbol.dispose'), {
    value(this: Destroyable): void {
      this.destroy();
    },
    writable: true,
    configurable: true,
  });
}
