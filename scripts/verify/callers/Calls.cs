// Prints what Roslyn resolves in a checkout, for label.ts.
// Usage: build against the SDK's Microsoft.CodeAnalysis assemblies; in the checkout, run it with the source folders and any -DSYMBOL.
// Libraries beside the program are references. Errors go to stderr, since a call with an unknown type gets no label.
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

static string Place(Location location) => $"{location.SourceTree.FilePath}\t{location.GetLineSpan().StartLinePosition.Line + 1}";

var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: args.Where(arg => arg.StartsWith("-D")).Select(arg => arg[2..]));
var trees = args.Where(arg => !arg.StartsWith("-D")).SelectMany(folder => Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories))
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
var implied = CSharpSyntaxTree.ParseText("global using System; global using System.IO; global using System.Linq; global using System.Collections.Generic; global using System.Threading; global using System.Threading.Tasks;", options);
var runtime = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator).Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("labels", trees.Append(implied), runtime, new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
foreach (var errors in compilation.GetDiagnostics().Where(each => each.Severity == DiagnosticSeverity.Error).GroupBy(each => each.Id))
    Console.Error.WriteLine($"{errors.Count()} errors like {errors.First()}");
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var method in tree.GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>())
        Console.WriteLine($"def\t{method.Identifier.Text}\t{Place(method.Identifier.GetLocation())}");
    foreach (var call in tree.GetRoot().DescendantNodes().OfType<InvocationExpressionSyntax>())
    {
        var name = call.Expression switch { MemberAccessExpressionSyntax access => access.Name, MemberBindingExpressionSyntax binding => binding.Name, var other => other as SimpleNameSyntax };
        if (name != null && model.GetSymbolInfo(call).Symbol is IMethodSymbol { Locations: [{ IsInSource: true } declared, ..] })
            Console.WriteLine($"call\t{name.Identifier.Text}\t{Place(name.GetLocation())}\t{Place(declared)}");
    }
}
