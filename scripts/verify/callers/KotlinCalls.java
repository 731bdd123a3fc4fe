// Prints what Kotlin's compiler resolves in a checkout, for label.ts.
// Usage, in the checkout: java -cp <kotlin-compiler-embeddable 1.9 and its dependencies> KotlinCalls.java <source folders>
import java.io.File;
import java.util.*;
import org.jetbrains.kotlin.cli.common.CLIConfigurationKeys;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.com.intellij.openapi.util.Disposer;
import org.jetbrains.kotlin.com.intellij.psi.PsiElement;
import org.jetbrains.kotlin.com.intellij.psi.util.PsiTreeUtil;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;

public class KotlinCalls {
  static String place(PsiElement element) {
    var file = element.getContainingFile();
    var path = new File("").getAbsoluteFile().toPath().relativize(new File(file.getVirtualFile().getPath()).toPath());
    return path + "\t" + (file.getViewProvider().getDocument().getLineNumber(element.getTextOffset()) + 1);
  }

  public static void main(String[] folders) {
    var config = new CompilerConfiguration();
    config.put(CommonConfigurationKeys.MODULE_NAME, "main");
    config.put(CLIConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    config.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    for (var jar : System.getProperty("java.class.path").split(File.pathSeparator)) JvmContentRootsKt.addJvmClasspathRoot(config, new File(jar));
    for (var folder : folders) {
      ContentRootsKt.addKotlinSourceRoot(config, new File(folder).getAbsolutePath());
      JvmContentRootsKt.addJavaSourceRoot(config, new File(folder).getAbsoluteFile());
    }
    var environment = KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), config, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var files = environment.getSourceFiles();
    var context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(environment.getProject(), files, new NoScopeRecordCliBindingTrace(), config, environment::createPackagePartProvider).getBindingContext();
    for (var file : files) {
      for (var function : PsiTreeUtil.findChildrenOfType(file, KtNamedFunction.class))
        if (function.getName() != null) System.out.println("def\t" + function.getName() + "\t" + place(function));
      for (var name : PsiTreeUtil.findChildrenOfType(file, KtSimpleNameExpression.class)) {
        if (!(context.get(BindingContext.REFERENCE_TARGET, name) instanceof FunctionDescriptor target)) continue;
        if (PsiTreeUtil.getParentOfType(name, KtImportDirective.class) != null) continue;
        if (DescriptorToSourceUtils.descriptorToDeclaration(DescriptorUtils.unwrapFakeOverride(target.getOriginal())) instanceof KtNamedFunction called)
          System.out.println("call\t" + name.getReferencedName() + "\t" + place(name) + "\t" + place(called));
      }
    }
    System.exit(0);
  }
}
