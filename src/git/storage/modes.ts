/** The only modes that git records. */
export const Mode = {
  tree: 0o040000,
  file: 0o100644,
  executable: 0o100755,
  link: 0o120000,
  submodule: 0o160000,
} as const;

const TYPE_BITS = 0o170000;

export function isRegular(mode: number): boolean {
  return isSameType(mode, Mode.file);
}

export function isSameType(a: number, b: number): boolean {
  return (a & TYPE_BITS) === (b & TYPE_BITS);
}

/** Old versions of git wrote modes such as 100664. */
export function canonicalMode(mode: number): number {
  if (isRegular(mode)) return mode & 0o100 ? Mode.executable : Mode.file;
  const type = mode & TYPE_BITS;
  return type === Mode.tree || type === Mode.link ? type : Mode.submodule;
}
