export interface Target {
  /** As it stands in an archive's name. */
  name: string;
  /** Node's names, which the ripgrep package uses too. */
  platform: string;
  arch: string;
}

/** Bun's one x64 build runs without AVX2, and the Linux rg is static, so it serves glibc and musl alike. */
export const TARGETS: Target[] = ["x64", "arm64"].flatMap((arch) => [
  { name: `linux-${arch}`, platform: "linux", arch },
  { name: `linux-${arch}-musl`, platform: "linux", arch },
  { name: `darwin-${arch}`, platform: "darwin", arch },
  { name: `windows-${arch}`, platform: "win32", arch },
]);

export function executableName(platform: string): string {
  return platform === "win32" ? "project-lens.exe" : "project-lens";
}
