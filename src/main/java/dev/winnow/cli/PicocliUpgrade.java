package dev.winnow.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * A step of the build: copies picocli's jar, with the same code in Java 8's class format. It comes
 * in Java 5's, which Java 25 leaves out of the AOT cache, at a cost of 0.05 s in each start.
 */
public final class PicocliUpgrade {
  private PicocliUpgrade() {}

  public static void main(String[] args) throws IOException, URISyntaxException {
    Path original =
        Path.of(CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path copy = Files.copy(original, Path.of(args[0]), REPLACE_EXISTING);
    var format =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofClassLoading(CommandLine.class.getClassLoader())));
    // Writing a method's body anew gives it the stack map that the newer format needs.
    ClassTransform upgrade =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen(
                ClassTransform.endHandler(
                    type -> type.with(ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0))));
    try (FileSystem jar = FileSystems.newFileSystem(copy);
        Stream<Path> entries = Files.walk(jar.getPath("picocli"))) {
      for (Path type : entries.filter(entry -> entry.toString().endsWith(".class")).toList()) {
        Files.write(type, format.transformClass(format.parse(type), upgrade));
      }
    }
  }
}
