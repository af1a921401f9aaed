// The seam between the API and a loader. Each bundle resolves '#native' to a module that exports a `native: Native`.

import type { ApiExports } from './exports.generated.js';

/** An address in the module's memory. One above 2 GiB comes out of the module negative, so take `>>> 0` of it. */
export type Pointer = number;

/** A cn_Result. */
export type Result = number;

/** A C bool: 0 or 1. */
export type Flag = number;

/** The functions of c/include/cairn.h, which documents them, as raw WebAssembly exports. */
export interface CairnExports extends ApiExports {
  malloc(bytes: number): Pointer;
  free(block: Pointer): void;
}

/** One instance of the engine, ready for use as soon as it is imported. */
export interface Native {
  readonly exports: CairnExports;
  readonly memory: WebAssembly.Memory;
  /** The package's version. */
  readonly version: string;
  /** What `threads: 0` means. */
  readonly cores: number;
  /** How many of the wanted threads can run: 1 in the plain build or, with one warning, on a page not isolated. */
  usableThreads(wanted: number): number;
  /** Resolves once every started worker has joined or failed. It keeps Node alive only while it is pending. */
  workersReady(): Promise<void>;
}
