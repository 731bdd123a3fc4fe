import { version } from "../package.json";

const argv = process.argv.slice(2);

if (argv.length === 1 && ["--version", "-v", "-V"].includes(argv[0] as string)) {
  await Bun.write(Bun.stdout, `${version}\n`);
} else {
  const { runCli } = await import("./cli/run.ts");
  // Adapters do not import each other, so the command line is handed the servers that it can start.
  const exitCode = await runCli(argv, {
    stdio: async (...args) => (await import("./mcp/stdio.ts")).serveOnStdio(...args),
    http: async (...args) => (await import("./mcp/http.ts")).serveOnHttp(...args),
    explorer: async (...args) => (await import("./web/server.ts")).serveExplorer(...args),
  });
  process.exit(exitCode);
}
