// As much of WASI preview 1 as ripgrep needs to search a list of files. It can open those files and nothing else.
import { closeSync, readSync } from "node:fs";
import { errorCode } from "../../base/errors.ts";
import { openRegularFile } from "../../base/files.ts";
import type { Outcome } from "./engine.ts";

export interface WasiRun {
  args: readonly string[];
  files: readonly string[];
  stdin: Uint8Array;
  isStopped(): boolean;
  onStdout(bytes: Uint8Array): void;
}

const ERRNO = { success: 0, access: 2, badDescriptor: 8, io: 29, noEntry: 44, notSupported: 52 };
const FILETYPE = { unknown: 0, directory: 3, regular: 4 };
const [STDIN, STDOUT, PREOPEN] = [0, 1, 3];

class Exit {
  constructor(readonly code: number | null) {}
}

export function runWasi(module: WebAssembly.Module, run: WasiRun): Outcome {
  const host = new Host(run);
  const calls = host.systemCalls();
  const imports = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    calls[name] ?? (() => ERRNO.notSupported),
  ]);
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(imports) });
  host.memory = exports.memory as WebAssembly.Memory;
  try {
    (exports._start as () => void)();
    return { exitCode: 0, stderr: host.stderr };
  } catch (thrown) {
    if (thrown instanceof Exit) return { exitCode: thrown.code, stderr: host.stderr };
    // A trap, as when one line outgrows the memory: the same to the caller as a native rg that was killed.
    if (thrown instanceof WebAssembly.RuntimeError) return { exitCode: null, stderr: host.stderr };
    throw thrown;
  } finally {
    host.closeFiles();
  }
}

type SystemCall = (...args: never[]) => number;

class Host {
  memory!: WebAssembly.Memory;
  stderr = "";
  private stdinPosition = 0;
  /** Keyed as the guest's libc asks for them: relative to the one preopened directory, `/`. */
  private readonly files: Map<string, string>;
  private readonly open = new Map<number, number>();
  private nextDescriptor = PREOPEN + 1;

  constructor(private readonly run: WasiRun) {
    this.files = new Map(run.files.map((path) => [path.replace(/^\/+/, ""), path]));
  }

  systemCalls(): Record<string, SystemCall> {
    const args = this.run.args.map((arg) => Buffer.from(`${arg}\0`));
    return {
      args_sizes_get: (count: number, size: number) =>
        this.put([count, args.length], [size, Buffer.concat(args).length]),
      args_get: (pointers: number, buffer: number) => this.putStrings(args, pointers, buffer),
      environ_sizes_get: (count: number, size: number) => this.put([count, 0], [size, 0]),
      environ_get: () => ERRNO.success,
      clock_time_get: (_clock: number, _precision: bigint, time: number) => {
        this.bytes(time, 8).writeBigUInt64LE(BigInt(Bun.nanoseconds()));
        return ERRNO.success;
      },
      random_get: (buffer: number, length: number) => {
        crypto.getRandomValues(this.bytes(buffer, length));
        return ERRNO.success;
      },
      proc_exit: (code: number) => {
        throw new Exit(code);
      },
      fd_prestat_get: (fd: number, out: number) =>
        fd === PREOPEN ? this.put([out, 0], [out + 4, 1]) : ERRNO.badDescriptor,
      fd_prestat_dir_name: (_fd: number, out: number) => {
        this.bytes(out, 1).write("/");
        return ERRNO.success;
      },
      fd_fdstat_get: (fd: number, out: number) => {
        this.bytes(out, 24).fill(0, 0, 8).fill(0xff, 8).writeUInt8(this.typeOf(fd));
        return ERRNO.success;
      },
      fd_filestat_get: (fd: number, out: number) => this.putFilestat(out, this.typeOf(fd)),
      path_filestat_get: (_fd: number, _flags: number, path: number, length: number, out: number) =>
        this.fileAt(path, length) ? this.putFilestat(out, FILETYPE.regular) : ERRNO.noEntry,
      path_open: (_fd: number, _flags: number, path: number, length: number, ...rest: unknown[]) =>
        this.openFile(this.fileAt(path, length), rest.at(-1) as number),
      fd_read: (fd: number, vectors: number, count: number, out: number) =>
        this.read(fd, this.buffers(vectors, count), out),
      fd_write: (fd: number, vectors: number, count: number, out: number) =>
        this.write(fd, this.buffers(vectors, count), out),
      fd_close: (fd: number) => this.close(fd),
    };
  }

  closeFiles(): void {
    for (const fd of this.open.keys()) this.close(fd);
  }

  private bytes(pointer: number, length: number): Buffer {
    return Buffer.from(this.memory.buffer, pointer >>> 0, length >>> 0);
  }

  private buffers(vectors: number, count: number): Buffer[] {
    const table = this.bytes(vectors, count * 8);
    return Array.from({ length: count }, (_, i) =>
      this.bytes(table.readUInt32LE(i * 8), table.readUInt32LE(i * 8 + 4)),
    );
  }

  private put(...words: [pointer: number, value: number][]): number {
    for (const [pointer, value] of words) this.bytes(pointer, 4).writeUInt32LE(value);
    return ERRNO.success;
  }

  private putStrings(strings: Buffer[], pointers: number, buffer: number): number {
    let position = buffer;
    for (const [index, string] of strings.entries()) {
      this.put([pointers + index * 4, position]);
      position += string.copy(this.bytes(position, string.length));
    }
    return ERRNO.success;
  }

  private putFilestat(out: number, type: number): number {
    this.bytes(out, 64).fill(0).writeUInt8(type, 16);
    return ERRNO.success;
  }

  private typeOf(fd: number): number {
    return fd < PREOPEN ? FILETYPE.unknown : fd === PREOPEN ? FILETYPE.directory : FILETYPE.regular;
  }

  private fileAt(pointer: number, length: number): string | undefined {
    return this.files.get(this.bytes(pointer, length).toString());
  }

  private exitIfStopped(): void {
    if (this.run.isStopped()) throw new Exit(null);
  }

  private openFile(path: string | undefined, out: number): number {
    if (path === undefined) return ERRNO.noEntry;
    try {
      this.open.set(this.nextDescriptor, openRegularFile(path).fd);
      return this.put([out, this.nextDescriptor++]);
    } catch (error) {
      return errorCode(error) === "ENOENT" ? ERRNO.noEntry : errorCode(error) === "EACCES" ? ERRNO.access : ERRNO.io;
    }
  }

  private read(fd: number, buffers: Buffer[], out: number): number {
    this.exitIfStopped();
    const target = buffers.find((buffer) => buffer.length > 0);
    if (!target) return this.put([out, 0]);
    if (fd === STDIN) {
      const part = this.run.stdin.subarray(this.stdinPosition, this.stdinPosition + target.length);
      target.set(part);
      this.stdinPosition += part.length;
      return this.put([out, part.length]);
    }
    const hostFd = this.open.get(fd);
    if (hostFd === undefined) return ERRNO.badDescriptor;
    try {
      return this.put([out, readSync(hostFd, target)]);
    } catch {
      return ERRNO.io;
    }
  }

  private write(fd: number, buffers: Buffer[], out: number): number {
    this.exitIfStopped();
    const bytes = Buffer.concat(buffers);
    if (fd === STDOUT) this.run.onStdout(new Uint8Array(bytes));
    else this.stderr += bytes.toString();
    return this.put([out, bytes.length]);
  }

  private close(fd: number): number {
    const hostFd = this.open.get(fd);
    if (hostFd === undefined) return ERRNO.badDescriptor;
    this.open.delete(fd);
    closeSync(hostFd);
    return ERRNO.success;
  }
}
