import { fileNameOf } from "../base/paths.ts";
import { anyGlob } from "./root.ts";

const SECRET_NAME = new RegExp(
  [
    String.raw`^\.env|\.env$`,
    "credentials",
    "^id_(rsa|dsa|ecdsa|ed25519)",
    "^ssh_host_.*_key$",
    String.raw`\.(pem|key|p8|p12|pfx|pkcs8|pkcs12|ppk|jks|jceks|bks|keystore|keytab|kdbx|keychain(-db)?)$`,
    String.raw`^(\.npmrc|[._]netrc|\.pypirc|\.pgpass|\.htpasswd|secring\.gpg)$`,
    String.raw`^\.(dockercfg|vault-token|my\.cnf|mylogin\.cnf|s3cfg|boto|terraformrc|databrickscfg|claude\.json(\..*)?)$`,
    String.raw`^(\.[\w-]*[_-]history|\.z?history|\.histfile|fish_history|ConsoleHost_history\.txt)$`,
  ].join("|"),
  "is",
);

/** Where common tools keep a login, under names that say nothing by themselves. */
const LOGIN_FILE = new RegExp(
  `(^|/)(${[
    String.raw`\.docker/config\.json`,
    String.raw`\.kube/config[^/]*`,
    String.raw`\.ssh/(?!config$|known_hosts|authorized_keys)[^/]*(?<!\.pub)`,
    String.raw`\.aws/(sso|cli)/cache/[^/]+`,
    String.raw`\.azure/(accessTokens\.json|msal_token_cache\.\w+|service_principal_entries\.\w+)`,
    String.raw`\.config/(gh/hosts\.yml|hub|glab-cli/config\.yml|rclone/rclone\.conf|doctl/config\.yaml|github-copilot/(hosts|apps)\.json)`,
    String.raw`\.config/gcloud/(access_tokens\.db|legacy_credentials/.+)`,
    String.raw`(\.codex|\.composer|\.config/(composer|containers)|\.local/share/opencode)/auth\.json`,
    String.raw`\.m2/settings(-security)?\.xml`,
    String.raw`\.gradle/gradle\.properties`,
    String.raw`\.(cache/)?huggingface/(stored_)?tokens?`,
    String.raw`\.gemini/oauth_creds\.json`,
    String.raw`\.kaggle/kaggle\.json`,
  ].join("|")})$`,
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
  return (path) => (SECRET_NAME.test(fileNameOf(path)) || LOGIN_FILE.test(path) || denied(path)) && !revealed(path);
}
