package dev.winnow.source.url;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.http.Origin;
import dev.winnow.model.FileId;
import dev.winnow.parquet.Page;
import dev.winnow.source.FixedCatalog;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Digest;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A list of signed or plain URLs. */
public final class UrlCatalog extends FixedCatalog {
  public static final String IDENTITY = "a list of URLs";

  private static final int STATS_AT_ONCE = 12;
  private static final int FIRST_PAGE_FILES = 500;

  /** The query parameters with which Dewey, S3, CloudFront, Google and Azure sign. */
  private static final Pattern SIGNATURE =
      Pattern.compile(
          "(?i)(x-amz-.*|x-goog-.*|secret|signature|expires|token|policy|key-pair-id"
              + "|awsaccesskeyid|googleaccessid|sig|s[eprtv]|spr|sip|sk[a-z]{1,3})(=.*)?");

  private final List<String> urls;
  private final Http http;
  private final Tasks tasks;

  /** A file that is listed twice, even under two signatures, is read once. */
  public UrlCatalog(List<String> listed, Http http, Tasks tasks) {
    Map<String, String> byFile = new LinkedHashMap<>();
    for (String url : listed) {
      if (Origin.of(url).isEmpty()) {
        throw Failures.request(
            "\"%s\" is not an http or https URL. List one URL a line."
                .formatted(SafeText.shorten(url.split("\\?", 2)[0], 80)));
      }
      byFile.put(nameOf(url), url);
    }
    if (byFile.isEmpty()) {
      throw Failures.request("the list of URLs is empty. List one URL a line.");
    }
    this.urls = List.copyOf(byFile.values());
    this.http = http;
    this.tasks = tasks;
  }

  @Override
  public String identity() {
    return IDENTITY;
  }

  @Override
  public Page firstPage(Selection selection) {
    return urls.size() <= FIRST_PAGE_FILES
        ? super.firstPage(selection)
        : new Page(stat(urls.subList(0, FIRST_PAGE_FILES)), urls.size(), OptionalLong.empty());
  }

  @Override
  protected List<SourceFile> files() {
    return stat(urls);
  }

  private List<SourceFile> stat(List<String> some) {
    return tasks.map(some, STATS_AT_ONCE, this::stat);
  }

  private SourceFile stat(String url) {
    String name = nameOf(url);
    try {
      Http.ObjectStat stat = http.stat(url);
      var id = new FileId(null, name, stat.size(), stat.version());
      return new SourceFile(
          id, SourceFile.extensionOf(name.split("#", 2)[0]), http.file(Link.fixed(url), id.size()));
    } catch (IOException e) {
      boolean lasting = e instanceof HttpStatusException refusal && !refusal.isRetryable();
      throw Failures.incomplete(
          "cannot read %s: %s. %s"
              .formatted(
                  name,
                  e.getMessage(),
                  lasting
                      ? "Check the URL; if it has expired, run the same command with fresh ones."
                      : "Run the same command again later."));
    }
  }

  /** The URL without its query; other parameters than a signature's leave only a fingerprint. */
  private static String nameOf(String url) {
    String[] parts = url.split("#", 2)[0].split("\\?", 2);
    String rest =
        Stream.of(parts.length == 1 ? new String[0] : parts[1].split("&"))
            .filter(parameter -> !SIGNATURE.matcher(parameter).matches())
            .collect(Collectors.joining("&"));
    return SafeText.of(parts[0]) + (rest.isEmpty() ? "" : "#" + Digest.of(rest));
  }
}
