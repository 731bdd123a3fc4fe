// The names and folders that build systems and package managers prescribe.

/** The part of a path below a source root, where folders spell a package name such as `com/example`. */
export const PACKAGE_ROOT = /(?<=(?:^|\/)src\/(?:\w+\/(?:java|kotlin|scala|groovy)|com|org|net))\/.*/;

export const CONFIG_FILE =
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml|lock|plist|gradle(?:\.kts)?|cmake|[cfv][sb]proj|sln|props|gemspec|config\.[cm]?[jt]s)$|^(?:\..+|makefile|gemfile|cmakelists\.txt|requirements.*\.txt|go\.(?:mod|sum|work)|setup\.py)$/i;

/** Package managers write lock files, and most have no comment that says so. */
export const LOCK_FILE = /(?:\.lock|[-.]lock\.(?:json|ya?ml)|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json))$/;
