package dev.winnow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Enforces the table of packages in docs/architecture.md, which it reads. */
class ArchitectureTest {
  private static final String ROOT = "dev.winnow";
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  /** Every package above these may use them, so the table does not repeat them. */
  private static final List<String> BASE = List.of("options", "model", "support");

  /** Each package, from the top down, with the others that it may use. */
  private static Map<String, Set<String>> table() throws IOException {
    Map<String, Set<String>> allowed = new LinkedHashMap<>();
    String page = Files.readString(Path.of("docs/architecture.md"));
    for (String line : page.split("## Packages", 2)[1].split("\\R## ", 2)[0].lines().toList()) {
      if (line.startsWith("| `")) {
        String[] cells = line.split("\\|", -1);
        namesIn(cells[1]).forEach(name -> allowed.put(name, new TreeSet<>(namesIn(cells[3]))));
      }
    }
    allowed.forEach((name, uses) -> uses.addAll(BASE.subList(BASE.indexOf(name) + 1, BASE.size())));
    return allowed;
  }

  private static List<String> namesIn(String cell) {
    return Pattern.compile("`([\\w.*]+)`")
        .matcher(cell)
        .results()
        .map(name -> name.group(1))
        .toList();
  }

  /** The sources share one row, so that a new one changes no table. */
  private static String rowOf(JavaClass type) {
    String name = type.getPackageName();
    return name.equals(ROOT)
        ? ROOT
        : name.substring(ROOT.length() + 1).replaceFirst("^source\\..*", "source.*");
  }

  private static List<Dependency> ownDependencies() {
    return MAIN.stream()
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
        .toList();
  }

  @Test
  void eachPackageUsesOnlyWhatTheTableAllows() throws IOException {
    Map<String, Set<String>> table = table();
    assertThat(MAIN.stream().map(ArchitectureTest::rowOf).distinct())
        .containsExactlyInAnyOrderElementsOf(table.keySet());
    assertThat(ownDependencies())
        .filteredOn(use ->
            !rowOf(use.getOriginClass()).equals(rowOf(use.getTargetClass()))
                && !table.get(rowOf(use.getOriginClass())).contains(rowOf(use.getTargetClass())))
        .extracting(use -> rowOf(use.getOriginClass()) + " -> " + use.getTargetClass().getName())
        .isEmpty();
  }

  @Test
  void noPackageIsInACycleNotEvenTheRoot() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void onlyTheRegistryKnowsTheSources() {
    assertThat(ownDependencies())
        .filteredOn(use ->
            rowOf(use.getTargetClass()).equals("source.*")
                && !rowOf(use.getOriginClass()).equals("source.*"))
        .extracting(use -> use.getOriginClass().getName())
        .containsOnly("dev.winnow.app.Sources");
  }

  @Test
  void theApiShowsNoInternalType() {
    assertThat(
            MAIN.stream()
                .filter(type ->
                    rowOf(type).equals(ROOT) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                .map(JavaClass::getPackageName))
        .contains(ROOT)
        .noneMatch(name -> name.startsWith(ROOT + "."));
  }

  @ParameterizedTest
  @CsvSource({
    "cli, picocli..",
    "http, okhttp3..",
    "http, okio..",
    "http, org.conscrypt..",
    "parquet, org.apache.parquet..",
    "parquet, shaded.parquet..",
    "geo, org.locationtech..",
    "source.s3, software.amazon..",
    "duckdb, java.sql..",
    "duckdb, org.duckdb..",
    "source.demo, com.sun.net.httpserver.."
  })
  void eachLibraryBelongsToOnePackage(String owner, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "." + owner)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @Test
  void onlyTheCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.winnow.cli")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(MAIN);
  }
}
