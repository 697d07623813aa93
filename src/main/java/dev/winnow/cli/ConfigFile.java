package dev.winnow.cli;

import dev.winnow.support.Failures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * A TOML file of settings, by their long option names.
 *
 * @param datasets the settings under each {@code [datasets.NAME]}
 */
record ConfigFile(
    Path path, Map<String, JsonNode> general, Map<String, Map<String, JsonNode>> datasets) {
  private static final String NAME = "winnow.toml";

  static Optional<ConfigFile> find(@Nullable Path named, Map<String, String> environment) {
    if (named != null) {
      return Optional.of(read(named));
    }
    Stream<Path> users =
        Stream.of(
                Optional.ofNullable(environment.get("XDG_CONFIG_HOME")).map(Path::of),
                Optional.ofNullable(environment.get("APPDATA")).map(Path::of),
                Optional.ofNullable(environment.get("HOME")).map(home -> Path.of(home, ".config")))
            .flatMap(Optional::stream)
            .limit(1)
            .map(folder -> folder.resolve("winnow").resolve(NAME));
    return Stream.concat(Stream.of(Path.of(NAME)), users)
        .filter(Files::isRegularFile)
        .findFirst()
        .map(ConfigFile::read);
  }

  private static ConfigFile read(Path path) {
    Map<String, JsonNode> general;
    try {
      general = settingsOf(new TomlMapper().readTree(Values.readText(path)));
    } catch (JacksonException e) {
      // Jackson's full message quotes the file, which may hold a key.
      throw Failures.request(
          "%s is not valid TOML, at line %s: %s. Put text in quotes, and a Windows path in 'single quotes'."
              .formatted(
                  path,
                  e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
                  e.getOriginalMessage()));
    }
    Map<String, Map<String, JsonNode>> datasets = new LinkedHashMap<>();
    JsonNode presets = general.remove("datasets");
    if (presets != null
        && (!presets.isObject() || !presets.valueStream().allMatch(JsonNode::isObject))) {
      throw Failures.request(
          "in " + path + ", each dataset needs a table of its own, as in [datasets.visits].");
    } else if (presets != null) {
      presets
          .properties()
          .forEach(preset -> datasets.put(preset.getKey(), settingsOf(preset.getValue())));
    }
    return new ConfigFile(path, general, datasets);
  }

  private static Map<String, JsonNode> settingsOf(JsonNode table) {
    Map<String, JsonNode> settings = new LinkedHashMap<>();
    table
        .properties()
        .forEach(setting ->
            settings.put(
                setting.getKey().toLowerCase(Locale.ROOT).replace('_', '-'), setting.getValue()));
    return settings;
  }
}
