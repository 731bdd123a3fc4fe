import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir } from "./scratch.ts";

/** An rg that writes its process id and then hangs. */
export function hangingRipgrep() {
  const dir = scratchDir();
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo ripgrep && exit\necho $$ > ${dir}/pid\nexec /bin/sleep 30\n`;
  writeFileSync(join(dir, "rg"), script, { mode: 0o700 });
  const started = async () => {
    while (!Bun.file(join(dir, "pid")).size) await Bun.sleep(10);
    return Number(await Bun.file(join(dir, "pid")).text());
  };
  return { env: { PROJECT_LENS_RG: join(dir, "rg") }, started };
}

export async function untilDead(pid) {
  while (/^[^Z]/.test(Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)]).stdout.toString())) await Bun.sleep(20);
}
