package dev.winnow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.winnow");

  @ParameterizedTest
  @CsvSource({
    "cli, picocli..",
    "http, okhttp3..",
    "http, okio..",
    "parquet, org.apache.parquet..",
    "parquet, shaded.parquet..",
    "duckdb, org.duckdb..",
    "source.demo, com.sun.net.httpserver.."
  })
  void eachLibraryBelongsToOnePackage(String owner, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.winnow." + owner)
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

  @Disabled("until the packages take their dependencies through constructors")
  @Test
  void dataMovesOneWay() {
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String name :
        new String[] {
          "cli", "pull", "source", "http", "parquet", "engine", "store", "demo", "model", "support"
        }) {
      layers = layers.layer(name).definedBy("dev.winnow." + name);
    }
    layers
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("source")
        .mayOnlyAccessLayers("http", "model", "support")
        .whereLayer("store")
        .mayOnlyAccessLayers("engine", "parquet", "model", "support")
        .whereLayer("demo")
        .mayOnlyAccessLayers("engine", "support")
        .whereLayer("http")
        .mayOnlyAccessLayers("model", "support")
        .whereLayer("parquet")
        .mayOnlyAccessLayers("model", "support")
        .whereLayer("engine")
        .mayOnlyAccessLayers("model", "support")
        .whereLayer("model")
        .mayOnlyAccessLayers("support")
        .whereLayer("support")
        .mayNotAccessAnyLayer()
        .check(MAIN);
  }
}
