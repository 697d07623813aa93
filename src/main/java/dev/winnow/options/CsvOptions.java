package dev.winnow.options;

import dev.winnow.model.Column;
import dev.winnow.support.Failures;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings of {@code --csv}, under the names of DuckDB's reader. */
public record CsvOptions(Map<String, String> settings) {
  public static final CsvOptions NONE = new CsvOptions(Map.of());
  public static final String DELIM = "delim";
  public static final String QUOTE = "quote";
  public static final String ESCAPE = "escape";
  public static final String HEADER = "header";
  public static final String NAMES = "names";
  public static final String SKIP = "skip";
  public static final String COMMENT = "comment";
  public static final String NULLSTR = "nullstr";
  public static final String DECIMAL_SEPARATOR = "decimal_separator";
  public static final String DATEFORMAT = "dateformat";

  private record Form(String pattern, String words) {}

  private static final Form CHARACTER = new Form("\\p{ASCII}?", "one character, or nothing");
  private static final Map<String, Form> FORMS =
      Map.of(
          DELIM, new Form("\\p{ASCII}{1,4}|.", "a separator, such as ; or \\t or \\x01"),
          QUOTE, CHARACTER,
          ESCAPE, CHARACTER,
          HEADER, new Form("true|false", "true or false"),
          NAMES, new Form("[^,]+(,[^,]+)*", "column names with commas between them"),
          SKIP, new Form("\\d{1,6}", "a number of lines"),
          COMMENT, CHARACTER,
          NULLSTR, new Form(".+", "the text that stands for null"),
          DECIMAL_SEPARATOR, new Form("[.,]", "a point or a comma"),
          DATEFORMAT, new Form(".*%.*", "a format such as %m/%d/%Y"));

  private static final Pattern BYTE = Pattern.compile("\\\\x([0-7]\\p{XDigit})");

  public CsvOptions {
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
  }

  /** Refuses a setting that DuckDB's reader lacks, or a value that it would. */
  CsvOptions with(String typedKey, String typedValue) {
    String key = typedKey.strip().toLowerCase(Locale.ROOT);
    Form form = FORMS.get(key);
    if (form == null) {
      throw Failures.request(
          "--csv has no setting \"%s\". It takes %s."
              .formatted(typedKey, String.join(", ", new TreeSet<>(FORMS.keySet()))));
    }
    // People paste DuckDB's own quotes along, and cmd.exe leaves them in.
    String bare = typedValue.replaceFirst("^'(.*)'$", "$1");
    String value =
        switch (key) {
          case DELIM ->
              BYTE.matcher(bare.replaceFirst("(?i)^(\\\\t|tab)$", "\t"))
                  .replaceAll(code ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(code.group(1), 16))));
          case HEADER -> bare.toLowerCase(Locale.ROOT);
          case NAMES -> bare.strip().replaceAll("\\s*,\\s*", ",");
          default -> bare;
        };
    if (!value.matches(form.pattern())) {
      throw Failures.request("--csv %s takes %s.".formatted(key, form.words()));
    }
    Map<String, String> all = new HashMap<>(settings);
    all.put(key, value);
    var options = new CsvOptions(all);
    if (options.names().stream().map(Column::fold).distinct().count() < options.names().size()) {
      throw Failures.request("--csv names has a name twice. Give each column its own.");
    }
    return options;
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(settings.get(key));
  }

  public boolean has(String key) {
    return settings.containsKey(key);
  }

  public boolean hasHeader() {
    return !"false".equals(settings.get(HEADER));
  }

  public List<String> names() {
    return get(NAMES).map(names -> List.of(names.split(",", -1))).orElse(List.of());
  }
}
