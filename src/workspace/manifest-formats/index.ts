import { parseCargoToml } from "./cargo.ts";
import { parseComposerJson } from "./composer.ts";
import { parseMsBuild, parsePackagesConfig, parseSolution } from "./dotnet.ts";
import { parseGoMod } from "./go.ts";
import {
  parseConventionPlugin,
  parseGradleBuild,
  parseGradleProperties,
  parseGradleSettings,
  parsePom,
  parseVersionCatalog,
} from "./jvm.ts";
import { type Ecosystem, type ManifestParser, withLineFeeds } from "./manifest.ts";
import { parsePackageJson, parsePnpmWorkspace } from "./npm.ts";
import { parsePubspec } from "./pub.ts";
import { parsePipfile, parsePyproject, parseRequirements, parseSetupCfg, parseSetupPy } from "./python.ts";
import { parseGemfile, parseGemspec } from "./ruby.ts";

export interface ManifestFormat {
  /** Matches the end of a path, from just below the folder that the manifest speaks for. */
  file: RegExp;
  ecosystem: Ecosystem;
  parse: ManifestParser;
}

/** For build scripts of which only the name and description are read. */
function identityOnly(name: RegExp): ManifestParser {
  return (text) => ({
    name: name.exec(text)?.[1],
    description: /\bdescription\s*:=?\s*"([^"]+)/.exec(text)?.[1],
    requires: [],
  });
}

const FILES: readonly [RegExp, Ecosystem, ManifestParser][] = [
  [/package\.json/, "npm", parsePackageJson],
  [/pnpm-workspace\.yaml/, "npm", parsePnpmWorkspace],
  [/pyproject\.toml/, "pypi", parsePyproject],
  [/setup\.py/, "pypi", parseSetupPy],
  [/setup\.cfg/, "pypi", parseSetupCfg],
  [/Pipfile/, "pypi", parsePipfile],
  [/(?:requirements\/[\w.-]+|(?:\w+[-_])?requirements[\w.-]*)\.(?:txt|in)/, "pypi", parseRequirements],
  [/go\.(?:mod|work)/, "go", parseGoMod],
  [/Cargo\.toml/, "cargo", parseCargoToml],
  [/pom\.xml/, "maven", parsePom],
  [/build\.gradle(?:\.kts)?/, "maven", parseGradleBuild],
  [/src\/main\/(?:kotlin|groovy)\/[^/]+\.gradle(?:\.kts)?/, "maven", parseConventionPlugin],
  [/settings\.gradle(?:\.kts)?/, "maven", parseGradleSettings],
  [/gradle\.properties/, "maven", parseGradleProperties],
  [/gradle\/libs\.versions\.toml/, "maven", parseVersionCatalog],
  [/[^/]+\.(?:cs|fs|vb)proj|Directory\.(?:Build|Packages)\.props/, "nuget", parseMsBuild],
  [/packages\.config/, "nuget", parsePackagesConfig],
  [/[^/]+\.slnx?/, "nuget", parseSolution],
  [/composer\.json/, "composer", parseComposerJson],
  [/Gemfile/, "gem", parseGemfile],
  [/[^/]+\.gemspec/, "gem", parseGemspec],
  [/pubspec\.yaml/, "pub", parsePubspec],
  [/mix\.exs/, "other", identityOnly(/\bapp:\s*:(\w+)/)],
  [/Package\.swift|build\.sbt/, "other", identityOnly(/\bname\s*:=?\s*"([^"]+)/)],
];

const endingIn = (sources: string[]): RegExp => new RegExp(`(?:^|/)(?:${sources.join("|")})$`);

const ANY_MANIFEST = endingIn(FILES.map(([{ source }]) => source));
const FORMATS: ManifestFormat[] = FILES.map(([{ source }, ecosystem, parse]) => ({
  file: endingIn([source]),
  ecosystem,
  parse: (text, path) => parse(withLineFeeds(text), path),
}));

export function manifestFormatOf(path: string): ManifestFormat | undefined {
  return ANY_MANIFEST.test(path) ? FORMATS.find(({ file }) => file.test(path)) : undefined;
}
