package dev.winnow.support;

import java.util.Map;
import java.util.Optional;

/** Reads environment variables. */
public final class Environment {
  private Environment() {}

  /** Empty where the variable is blank, as a script that sets it to nothing leaves it. */
  public static Optional<String> value(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  /** A shell leaves a tilde alone after an equals sign, and a config file has no shell. */
  public static String expandHome(String path, Map<String, String> environment) {
    return path.startsWith("~/")
        ? environment.getOrDefault("HOME", System.getProperty("user.home")) + path.substring(1)
        : path;
  }
}
