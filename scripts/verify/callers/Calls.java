// Prints the methods and calls under the current directory, as javac resolves them. See label.ts.
// Usage: java Calls.java <class path>
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Calls {
  public static void main(String[] args) throws Exception {
    Path root = Path.of("").toAbsolutePath();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<Path> sources = Files.walk(root)
        .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java")).toList();
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-cp", args[0]);
    JavacTask task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null,
        compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Trees trees = Trees.instance(task);
    SourcePositions positions = trees.getSourcePositions();
    Map<Element, String> definitions = new HashMap<>();
    List<Map.Entry<String, Element>> calls = new ArrayList<>();
    for (CompilationUnitTree unit : units) {
      String text = unit.getSourceFile().getCharContent(true).toString();
      new TreePathScanner<Void, Void>() {
        String place(long offset) {
          return root.relativize(Path.of(unit.getSourceFile().toUri())) + "\t" + unit.getLineMap().getLineNumber(offset);
        }

        @Override public Void visitMethod(MethodTree method, Void unused) {
          long typeEnd = method.getReturnType() == null ? -1 : positions.getEndPosition(unit, method.getReturnType());
          if (typeEnd >= 0) {
            String place = place(text.indexOf(method.getName().toString(), (int) typeEnd));
            definitions.put(trees.getElement(getCurrentPath()), place);
            System.out.println("def\t" + method.getName() + "\t" + place);
          }
          return super.visitMethod(method, unused);
        }

        @Override public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
          Element callee = trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
          long end = positions.getEndPosition(unit, call.getMethodSelect());
          if (callee != null && callee.getKind() == ElementKind.METHOD && end > 0) {
            calls.add(Map.entry(callee.getSimpleName() + "\t" + place(end - 1), callee));
          }
          return super.visitMethodInvocation(call, unused);
        }
      }.scan(unit, null);
    }
    for (var call : calls) System.out.println("call\t" + call.getKey() + "\t" + definitions.getOrDefault(call.getValue(), "\t0"));
  }
}
