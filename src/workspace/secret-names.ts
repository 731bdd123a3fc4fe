import { fileNameOf } from "../base/paths.ts";
import { anyGlob } from "./root.ts";

const SECRET_NAME = new RegExp(
  [
    String.raw`^\.env`,
    "credentials",
    "^id_(rsa|dsa|ecdsa|ed25519)",
    "^ssh_host_.*_key$",
    String.raw`\.(pem|key|p8|p12|pfx|pkcs8|pkcs12|ppk|jks|jceks|bks|keystore|keytab|kdbx|keychain(-db)?)$`,
    String.raw`^(\.npmrc|[._]netrc|\.pypirc|\.pgpass|\.htpasswd|secring\.gpg)$`,
  ].join("|"),
  "is",
);

const VCS_INTERNALS = /(^|\/)\.(git|svn)(\/|$)/i;

/** Whether a project-relative path is, or lies in, `.git` or `.svn`. No setting reveals these. */
export function isVcsInternal(path: string): boolean {
  return VCS_INTERNALS.test(path);
}

/** A glob with a slash is matched against the project-relative path, any other against the file's own name. */
function nameOrPathGlobs(globs: readonly string[]): (path: string) => boolean {
  const { byPath = [], byName = [] } = Object.groupBy(globs, (glob) => (glob.includes("/") ? "byPath" : "byName"));
  const matchesPath = anyGlob(
    byPath.map((glob) => glob.replace(/\/$/, "/**")),
    true,
  );
  const matchesName = anyGlob(byName, true);
  return (path) => matchesName(fileNameOf(path)) || matchesPath(path);
}

/** The test for a secret file, given its project-relative path. */
export function secretFileTest(deny: readonly string[], reveal: readonly string[]): (path: string) => boolean {
  const [denied, revealed] = [nameOrPathGlobs(deny), nameOrPathGlobs(reveal)];
  return (path) => (SECRET_NAME.test(fileNameOf(path)) || denied(path)) && !revealed(path);
}
