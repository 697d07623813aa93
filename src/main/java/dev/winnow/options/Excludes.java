package dev.winnow.options;

import dev.winnow.support.Glob;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The patterns of {@code --exclude}. */
public final class Excludes {
  private final List<String> globs;
  private final List<Pattern> patterns;

  Excludes(List<String> globs) {
    this.globs = List.copyOf(globs);
    this.patterns = globs.stream().map(Glob::anywhere).toList();
  }

  public static Excludes none() {
    return new Excludes(List.of());
  }

  public List<String> globs() {
    return globs;
  }

  public Excludes and(Excludes more) {
    return new Excludes(Stream.concat(globs.stream(), more.globs.stream()).distinct().toList());
  }

  /** {@code pathOf} gives a file's path with forward slashes. */
  public <T> List<T> without(List<T> files, Function<T, String> pathOf) {
    return patterns.isEmpty()
        ? files
        : files.stream()
            .filter(file ->
                patterns.stream()
                    .noneMatch(pattern -> pattern.matcher(pathOf.apply(file)).matches()))
            .toList();
  }
}
