package dev.winnow.cli;

import dev.winnow.support.Environment;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * The settings that no flag gave, as flags: from the environment, then the chosen dataset's table
 * in the config file, then the top of that file.
 */
final class Presets {
  private static final List<String> SOURCES = List.of("dataset", "urls", "files");

  /** The settings that also apply to commands on local data; the others describe a pull. */
  private static final Set<String> FOR_LOCAL_DATA =
      Set.of("json", "quiet", "verbose", "threads", "memory", "scratch", "api-key");

  /**
   * A config file may be someone else's, and these load code into the process that holds the key,
   * or spend money.
   */
  private static final Set<String> FLAG_ONLY =
      Set.of("httpfs-extension", "httpfs-repository", "requester-pays", "config", "help");

  private final ParseResult given;
  private final Map<String, String> environment;
  private final @Nullable ConfigFile config;
  private final Map<String, JsonNode> settings = new LinkedHashMap<>();
  private final List<String> flags = new ArrayList<>();
  private @Nullable String presetName;
  private @Nullable String presetDataset;

  Presets(ParseResult given, Subcommand command, Map<String, String> environment) {
    this.given = given;
    this.environment = environment;
    this.config = ConfigFile.find(command.config, environment).orElse(null);
    if (config != null) {
      config.general().keySet().forEach(this::requireKnown);
      config.datasets().values().forEach(preset -> preset.keySet().forEach(this::requireKnown));
      settings.putAll(config.general());
    }
    if (command.isLocal()) {
      settings.keySet().retainAll(FOR_LOCAL_DATA);
    } else {
      chooseSource();
    }
    if (!environment.getOrDefault("DEWEY_API_KEY", "").isBlank()) {
      settings.remove("api-key");
    }
    settings.forEach(this::addFlags);
  }

  private void chooseSource() {
    String named = environment.getOrDefault("WINNOW_DATASET", "");
    if (SOURCES.stream().anyMatch(this::isFlag)) {
      SOURCES.forEach(settings::remove);
    } else if (!named.isBlank()) {
      SOURCES.forEach(settings::remove);
      settings.put("dataset", StringNode.valueOf(named));
    }
    String dataset =
        given
            .matchedOptionValue(
                "--dataset", settings.getOrDefault("dataset", StringNode.valueOf("")).asString(""))
            .strip();
    Map<String, JsonNode> preset = config == null ? null : config.datasets().get(dataset);
    if (preset != null) {
      presetName = dataset;
      settings.putAll(preset);
      settings.put("dataset", StringNode.valueOf(dataset));
      boolean hasOtherSource = preset.containsKey("urls") || preset.containsKey("files");
      presetDataset =
          hasOtherSource
              ? null
              : preset.getOrDefault("dataset", StringNode.valueOf(dataset)).asString("");
    }
  }

  private void addFlags(String key, JsonNode value) {
    OptionSpec option = given.commandSpec().findOption("--" + key);
    if (option == null || isFlag(key)) {
      return;
    }
    List<String> values = new ArrayList<>();
    if (value.isObject()) {
      value
          .properties()
          .forEach(pair -> values.add(pair.getKey() + "=" + pair.getValue().asString("")));
    } else if (value.isArray()) {
      value.forEach(item -> values.add(item.asString("")));
    } else {
      values.add(Environment.expandHome(value.asString(""), environment));
    }
    if (option.arity().max() == 0 && !value.asString("").matches("(?i)true|false")) {
      throw Failures.request(origin() + key + " must be true or false.");
    } else if (option.arity().max() == 0) {
      flags.addAll(Boolean.parseBoolean(value.asString("")) ? List.of("--" + key) : List.of());
    } else {
      (option.isMultiValue() ? values : List.of(String.join(", ", values)))
          .forEach(one -> flags.add("--" + key + "=" + one));
    }
  }

  private void requireKnown(String key) {
    if (FLAG_ONLY.contains(key)) {
      throw Failures.request(origin() + key + " cannot be set. Give it as the flag --" + key + ".");
    } else if (!keysOf(given.commandSpec()).contains(key)) {
      Set<String> all = new TreeSet<>();
      for (String command : Cli.commands().keySet()) {
        if (all.addAll(keysOf(Cli.parserOf(command).getCommandSpec())) && all.contains(key)) {
          return;
        }
      }
      throw Failures.request(
          origin()
              + "there is no setting \""
              + key
              + "\". Did you mean "
              + Words.nearest(key, all)
              + "?");
    }
  }

  private static List<String> keysOf(CommandSpec command) {
    return command.optionsMap().keySet().stream()
        .filter(name -> name.startsWith("--"))
        .map(name -> name.substring(2))
        .toList();
  }

  private boolean isFlag(String key) {
    return given.hasMatchedOption("--" + key);
  }

  List<String> flags() {
    return flags;
  }

  /** Starts a message about a value that came from the config file. */
  String origin() {
    return config == null ? "" : "in " + config.path() + ": ";
  }

  /** The default output folder, if one of the config file's datasets was chosen. */
  Optional<Path> presetFolder() {
    return Optional.ofNullable(presetName).map(name -> Path.of(PathNames.safe(name)));
  }

  /**
   * What {@code --dataset} stands for; null if it names a preset that has another kind of source.
   */
  @Nullable String resolve(String dataset) {
    return presetName == null ? dataset : presetDataset;
  }

  /** Whether the user typed the dataset's address itself, as a flag. */
  boolean isDatasetTyped() {
    return isFlag("dataset") && presetName == null;
  }
}
