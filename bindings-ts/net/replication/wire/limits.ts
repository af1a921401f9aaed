// What both ends must agree on. docs/limits.md lists those that a program can meet.

export const LEAST_BUDGET = 128;
export const MOST_PACKET_BYTES = 65536;
export const MOST_REPLY_BYTES = 1200;

/** How many packets before the newest a reply acknowledges. */
export const ACK_WINDOW = 32;

/** How many of its latest snapshots of a body, or corrections, a client keeps for the server to refer to. */
export const KEPT_BASELINES = 32;

export const MOST_INPUT_FIELDS = 32;
/** The most inputs that may wait to be applied, at either end. It bounds the steps of a replay. */
export const MOST_WAITING_INPUTS = 128;

/** Assets are cut at multiples of this many bytes. */
export const CHUNK_BYTES = 16;
/** For any asset but a shape. A vehicle of the most wheels takes about a quarter of it. */
export const MOST_SMALL_ASSET_BYTES = 2 ** 20;

/** How many frames of one deformable's points a client may have in part. */
export const MOST_PARTIAL_FRAMES = 4;

export const MOST_WHEELS = 1024;
export const MOST_POINTS = 2 ** 16;
export const MOST_ELEMENTS = 2 ** 20;
export const MOST_ID = 2 ** 32 - 1;
export const MOST_POSITION = 1e12;

/** A whole number of a pose is within this, so that the difference of two is still exact in a double. */
export const MOST_STEPS = 2 ** 51;
