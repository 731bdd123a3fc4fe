// Workspaces to measure on.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { type Bench, output, RG } from "./harness.ts";

const GIT = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];

export function commitEverything(path: string): void {
  output([...GIT, "init", "--quiet", "--initial-branch=main", path]);
  output([...GIT, "add", "--all"], { cwd: path });
  output([...GIT, "commit", "--quiet", "--message=First commit"], { cwd: path });
}

function makeService(path: string, index: number, fileCount: number): void {
  for (let file = 0; file < fileCount; file++) {
    const folder = join(path, "src", `part${file % 6}`);
    const handler = (n: number): string =>
      `export function handle${index}x${file}x${n}(order) {\n  return order.total * ${n};\n}\n`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${file}.js`), Array.from({ length: 30 }, (_, n) => handler(n)).join("\n"));
  }
  const about = `Service ${index} takes orders from the queue, prices them and hands them on.`;
  writeFileSync(join(path, "package.json"), JSON.stringify({ name: `service-${index}`, description: about }));
  writeFileSync(
    join(path, "README.md"),
    `# Service ${index}\n\n${about}\n\n## Run\n\n    npm install\n    npm start\n`,
  );
  commitEverything(path);
  output([...GIT, "remote", "add", "origin", `https://example.com/shop/service-${index}.git`], { cwd: path });
}

/** Clones of the corpus under `oss/`, and generated services up to `size` repositories, one in five of them dirty. */
export async function mixedWorkspace(bench: Bench, size: number): Promise<{ root: string; repositories: string[] }> {
  const root = bench.newFolder();
  const repositories = readdirSync(bench.folders.corpus).map((name) => {
    output(["git", "clone", "--quiet", join(bench.folders.corpus, name), join(root, "oss", name)]);
    return join(root, "oss", name);
  });
  for (let index = repositories.length; index < size; index++) {
    const path = join(root, `team${index % 4}`, `service-${index}`);
    makeService(path, index, 60);
    if (index % 5 === 0) writeFileSync(join(path, "src/part0/file0.js"), "// unfinished\n");
    repositories.push(path);
  }
  // As in a workspace that has been in use, no index entry is left racy.
  await Bun.sleep(1100);
  for (const cwd of repositories) output(["git", "status", "--porcelain"], { cwd });
  return { root, repositories };
}

/** `size` copies of one small repository, in 20 groups. */
export function wideWorkspace(bench: Bench, size: number): string {
  const [template, root] = [bench.newFolder(), bench.newFolder()];
  makeService(template, 0, 20);
  for (let index = 0; index < size; index++)
    cpSync(template, join(root, `team${index % 20}`, `service-${index}`), { recursive: true });
  return root;
}

const FILES_EACH = 200;

/** The corpus's source files of ordinary size, in path order, so that a run of them is a coherent piece of a project. */
function sourceFiles(corpus: string): string[] {
  return output([RG, "--files", "--sort=path", "--max-filesize=16K", "--glob=*.{py,go,rs,ts,js,java,rb,cs}", corpus])
    .trim()
    .split("\n");
}

/** The `index`th run of the corpus's files. A comment makes each differ from its other copies. */
function copyFiles(path: string, corpus: string, files: readonly string[], index: number): void {
  for (let n = 1; n < FILES_EACH; n++) {
    const source = files[(index * FILES_EACH + n) % files.length] as string;
    const target = join(path, ...source.slice(corpus.length).split("/").slice(-3));
    mkdirSync(dirname(target), { recursive: true });
    const copy = `${readFileSync(source, "utf8")}\n${/py|rb/.test(extname(source)) ? "#" : "//"} copy ${index}\n`;
    writeFileSync(Bun.file(target).size > 0 ? join(dirname(target), `n${n}${extname(source)}`) : target, copy);
  }
}

/** Each repository has one function that no other has. */
export function replicatedWorkspace(root: string, corpus: string, size: number): void {
  const files = sourceFiles(corpus);
  for (let index = 0; index < size; index++) {
    const path = join(root, `team${index % 20}`, `service-${index}`);
    copyFiles(path, corpus, files, index);
    writeFileSync(join(path, "entry.py"), `def start_service_${index}():\n    return ${index}\n`);
    commitEverything(path);
  }
}

/** The same files as one project. */
export function replicatedProject(root: string, corpus: string, fileCount: number): void {
  const files = sourceFiles(corpus);
  for (let index = 0; index < fileCount / FILES_EACH; index++)
    copyFiles(join(root, `part${index}`), corpus, files, index);
  mkdirSync(join(root, "entry"));
  writeFileSync(join(root, "entry/start.py"), "def start_everything():\n    return 1\n");
  writeFileSync(join(root, "entry/main.py"), "from .start import start_everything\n\nstart_everything()\n");
}
