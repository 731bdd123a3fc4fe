// Prints the functions and calls of a project, as the TypeScript compiler resolves them. See label.ts.
// Usage: node calls-typescript.cjs <folder of typescript 5> <tsconfig.json>
const { relative } = require("node:path");
const ts = require(process.argv[2]);

const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: console.error };
const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(process.argv[3], {}, host);
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();

function placeOf(node) {
  const file = node.getSourceFile();
  return `${relative(".", file.fileName)}\t${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

function isFunction(node) {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  return ts.isVariableDeclaration(node) && node.initializer && ts.isFunctionLike(node.initializer);
}

function visit(node) {
  if (isFunction(node) && node.name) console.log(`def\t${node.name.getText()}\t${placeOf(node.name)}`);
  const name = ts.isCallExpression(node) && (node.expression.name ?? node.expression);
  const symbol = name && ts.isMemberName(name) && checker.getSymbolAtLocation(name);
  const callee = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  for (const declaration of callee?.declarations ?? []) {
    console.log(`call\t${name.text}\t${placeOf(name)}\t${placeOf(declaration.name ?? declaration)}`);
  }
  ts.forEachChild(node, visit);
}

for (const name of fileNames) visit(program.getSourceFile(name));
