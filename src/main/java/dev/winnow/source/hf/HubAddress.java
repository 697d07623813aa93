package dev.winnow.source.hf;

import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Some files of a dataset on the Hugging Face Hub.
 *
 * @param repository {@code OWNER/NAME}
 * @param glob a file, a folder or a glob; empty for all
 */
record HubAddress(String repository, String revision, String glob) {
  static final String CONVERTED = "refs/convert/parquet";

  private static final String MAIN = "main";
  private static final String REPOSITORY = "datasets/(\\w[\\w.-]*/\\w[\\w.-]*)";
  private static final String REVISION = "(refs/(?:convert|pr)/[^/]+|[^/]+)";
  private static final Pattern ADDRESS =
      Pattern.compile("(?s)(?i:hf)://" + REPOSITORY + "(?:@" + REVISION + ")?(?:/(.*))?");

  /** As a browser shows a dataset, a folder or a file. */
  private static final Pattern PAGE =
      Pattern.compile(
          Pattern.quote(Hub.DEFAULT_ENDPOINT + "/")
              + REPOSITORY
              + "(?:/(?:tree|blob|resolve)/"
              + REVISION
              + "(?:/([^?#]*))?)?/?(?:[?#].*)?");

  static boolean isOne(String text) {
    return text.regionMatches(true, 0, "hf:", 0, 3) || text.startsWith(Hub.DEFAULT_ENDPOINT + "/");
  }

  static HubAddress parse(String text) {
    Matcher parts = ADDRESS.matcher(text);
    boolean isPage = !parts.matches();
    if (isPage && !parts.usePattern(PAGE).matches()) {
      throw Failures.request(
          "\"%s\" is no dataset on the Hub. Write it like hf://datasets/OWNER/NAME/data/*.parquet."
              .formatted(text));
    }
    String revision = PathNames.unescape(Objects.requireNonNullElse(parts.group(2), MAIN));
    String path = Objects.requireNonNullElse(parts.group(3), "");
    return new HubAddress(
        parts.group(1),
        revision.equals("~parquet") ? CONVERTED : revision,
        isPage ? PathNames.unescape(path) : path);
  }

  String name() {
    return repository.substring(repository.indexOf('/') + 1);
  }

  @Override
  public String toString() {
    return "hf://datasets/"
        + repository
        + (revision.equals(MAIN) ? "" : "@" + revision)
        + (glob.isEmpty() ? "" : "/" + glob);
  }
}
