import { pathFrom } from "../base/folders.ts";
import { folderOf } from "../base/paths.ts";
import type { Package } from "../graph/packages/package.ts";
import type { Ecosystem } from "../workspace/manifest-formats/manifest.ts";
import { type CodeFile, MAX_COUNTED_BYTES, partOf, sampleOf } from "./code-files.ts";
import type { Subject } from "./subject.ts";

/** `Label=package` pairs, or a package that is its own label. A package may end in `*`. */
type Catalog = Partial<Record<Ecosystem, string>>;

/**
 * The packages that count as frameworks, because they shape the code that uses them. Other dependencies are not listed.
 */
const FRAMEWORKS: Catalog = {
  npm: `Next.js=next Nuxt=nuxt SvelteKit=@sveltejs/kit Remix=@remix-run/* Astro=astro Gatsby=gatsby Angular=@angular/core
    React_Native=react-native React=react Vue=vue Svelte=svelte Solid=solid-js Preact=preact Electron=electron NestJS=@nestjs/core
    Express=express Fastify=fastify Koa=koa Hono=hono Prisma=@prisma/client Drizzle=drizzle-orm TypeORM=typeorm Mongoose=mongoose
    GraphQL=graphql Tailwind=tailwindcss Vite=vite MCP=@modelcontextprotocol/*`,
  pypi: `Django=django Flask=flask FastAPI=fastapi Starlette=starlette aiohttp Tornado=tornado Werkzeug=werkzeug Jinja=jinja2
    SQLAlchemy=sqlalchemy Celery=celery Pydantic=pydantic PyTorch=torch TensorFlow=tensorflow JAX=jax scikit-learn pandas NumPy=numpy
    Streamlit=streamlit Click=click Typer=typer`,
  go: `Gin=github.com/gin-gonic/gin Echo=github.com/labstack/echo* Fiber=github.com/gofiber/fiber* chi=github.com/go-chi/chi*
    gRPC=google.golang.org/grpc Cobra=github.com/spf13/cobra GORM=gorm.io/gorm Kubernetes=k8s.io/client-go
    Bubble_Tea=github.com/charmbracelet/bubbletea`,
  cargo:
    "Tokio=tokio axum Actix=actix-web Rocket=rocket hyper Tower=tower tonic Bevy=bevy Tauri=tauri Diesel=diesel SQLx=sqlx clap Serde=serde",
  maven: `Spring_Boot=org.springframework.boot:* Spring=org.springframework:* Quarkus=io.quarkus:* Micronaut=io.micronaut:* Ktor=io.ktor:*
    Android=androidx.* Hibernate=org.hibernate* Netty=io.netty:* Spark=org.apache.spark:*`,
  nuget:
    "ASP.NET_Core=Microsoft.AspNetCore* Entity_Framework=Microsoft.EntityFrameworkCore* MAUI=Microsoft.Maui* Avalonia",
  composer: "Laravel=laravel/framework Symfony=symfony/framework-bundle Slim=slim/slim Doctrine=doctrine/orm",
  gem: "Rails=rails Sinatra=sinatra Hanami=hanami Rack=rack Sidekiq=sidekiq Jekyll=jekyll",
  pub: "Flutter=flutter Shelf=shelf",
};

const TEST_FRAMEWORKS: Catalog = {
  npm: `Vitest=vitest Jest=jest Mocha=mocha AVA=ava tap Jasmine=jasmine node:test=borp Playwright=@playwright/test Cypress=cypress
    Testing_Library=@testing-library/* SuperTest=supertest`,
  pypi: "pytest Hypothesis=hypothesis",
  go: "testify=github.com/stretchr/testify Ginkgo=github.com/onsi/ginkgo*",
  cargo: "proptest quickcheck insta Criterion=criterion loom",
  maven: `JUnit_5=org.junit.jupiter:* JUnit_4=junit:junit TestNG=org.testng:* Kotest=io.kotest:* Mockito=org.mockito:* AssertJ=org.assertj:*
    Truth=com.google.truth:*`,
  nuget: "xUnit=xunit* NUnit MSTest=MSTest*",
  composer: "PHPUnit=phpunit/phpunit Pest=pestphp/pest",
  gem: "RSpec=rspec* Minitest=minitest",
  pub: "package:test=test flutter_test",
};

/** Patterns in test code that identify runners which come with the language, or which no parsed manifest names. */
const TEST_IDIOMS: [name: string, pattern: RegExp][] = [
  ["go test", /^func Test\w*\(\w+ \*testing\.T\)/m],
  ["#[test]", /#\[(?:\w+::)?test\b/],
  ["zig test", /^test "/m],
  ["pytest", /^(?:import|from) pytest\b|^def test_/m],
  ["unittest", /\(unittest\.TestCase\)/],
  ["node:test", /["']node:test["']/],
  ["bun:test", /["']bun:test["']/],
  ["XCTest", /^import XCTest/m],
  ["Swift Testing", /^import Testing/m],
  ["ExUnit", /use ExUnit\.Case/],
  ["GoogleTest", /#\s*include ["<]gtest\//],
  ["Catch2", /^TEST_CASE\(/m],
  ["kotlin.test", /^import kotlin\.test\./m],
];

/** Frameworks that no parsed manifest names, each with the file to look in and the pattern to look for. */
const FRAMEWORK_SIGNS: [name: string, file: string | RegExp, sign: RegExp][] = [
  ["Unity", /(?:^|\/)ProjectSettings\/ProjectVersion\.txt$/, /m_EditorVersion/],
  ["Godot", /(?:^|\/)project\.godot$/, /config_version/],
  ["Phoenix", "mix.exs", /\{:phoenix,/],
  ["Ecto", "mix.exs", /\{:ecto(?:_sql)?,/],
  ["Vapor", "Package.swift", /vapor\/vapor/],
  ["Qt", "CMakeLists.txt", /find_package\(Qt/],
];

function labelsIn(catalog: Catalog, ecosystem: Ecosystem, name: string): string[] {
  const folded = name.toLowerCase();
  return (catalog[ecosystem]?.split(/\s+/) ?? []).flatMap((entry) => {
    const [label = "", pattern = label] = entry.split("=");
    const wanted = pattern.toLowerCase();
    const matches = wanted.endsWith("*") ? folded.startsWith(wanted.slice(0, -1)) : folded === wanted;
    return matches ? [label === pattern ? label : label.replaceAll("_", " ")] : [];
  });
}

/** Each label, with the first manifest that requires it. A project is never its own framework. */
function required(
  catalog: Catalog,
  packages: readonly Package[],
  counts: (kind: string, by: Package) => boolean,
): Map<string, string> {
  const own = new Set(packages.map(({ name }) => name?.toLowerCase()));
  const found = new Map<string, string>();
  for (const each of packages) {
    for (const { name, kind } of each.requires.filter(({ name }) => !own.has(name.toLowerCase()))) {
      if (counts(kind, each))
        for (const label of labelsIn(catalog, each.ecosystem, name)) found.getOrInsert(label, each.file);
    }
  }
  return found;
}

/**
 * The frameworks that the packages use. Development dependencies are ambiguous: a bundled application keeps its
 * framework there, but a library only tests against them.
 */
export function frameworksOf(subject: Subject, packages: readonly Package[]): string[] {
  const isUsed = (kind: string, { ecosystem, isPrivate, members }: Package): boolean => {
    // A crate's default features are optional dependencies.
    if (kind === "optional") return ecosystem === "cargo";
    if (kind === "dev") return ecosystem === "npm" && isPrivate === true && !members?.length && packages.length === 1;
    return kind !== "indirect";
  };
  const signed = FRAMEWORK_SIGNS.filter(([, file, sign]) => {
    const path = subject.find(file);
    return (
      path && partOf(pathFrom(folderOf(subject.local(path)), "file")) === "source" && sign.test(subject.text(path))
    );
  });
  return [...new Set([...signed.map(([name]) => name), ...required(FRAMEWORKS, packages, isUsed).keys()])];
}

/** The test frameworks in use, each with the manifest or test file that shows it. */
export async function testFrameworksOf(subject: Subject, code: readonly CodeFile[]): Promise<Map<string, string>> {
  const { packages } = await subject.layout();
  const relevant = packages.filter(({ file, folder }) =>
    subject.covers(file) ? ["source", "test"].includes(partOf(pathFrom(subject.local(folder), "file"))) : folder === "",
  );
  const frameworks = required(TEST_FRAMEWORKS, relevant, (kind) => kind !== "indirect");
  const tests = code.filter(({ role }) => role === "test");
  for (const { path } of sampleOf((tests.length > 0 ? tests : code).filter(({ bytes }) => bytes < MAX_COUNTED_BYTES))) {
    const idiom = TEST_IDIOMS.find(([, pattern]) => pattern.test(subject.text(path)))?.[0];
    if (idiom) frameworks.getOrInsert(idiom, path);
  }
  return frameworks;
}
