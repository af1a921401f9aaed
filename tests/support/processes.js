import { execFile } from 'node:child_process';

// Long enough for any machine, and there only so that a process that never exits fails its test and is ended.
const HANG = 200_000;

/** Resolves to what a program printed once it has exited by itself with success, and rejects otherwise. */
export function execute(program, args, { input = '', ...options } = {}) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { timeout: HANG, ...options }, (error, stdout, stderr) => {
      if (error) reject(Object.assign(new Error(`${error.message}\n${stdout}`, { cause: error }), { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    // A program that stops reading is judged by how it exits.
    child.stdin.on('error', () => {}).end(input);
  });
}

export function runNode(args, options) {
  return execute(process.execPath, args, options);
}
