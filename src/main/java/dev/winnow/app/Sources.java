package dev.winnow.app;

import dev.winnow.options.Settings;
import dev.winnow.source.SourceProvider;
import dev.winnow.source.demo.DemoSource;
import dev.winnow.source.dewey.DeweySource;
import dev.winnow.source.hf.HubSource;
import dev.winnow.source.local.LocalSource;
import dev.winnow.source.s3.BucketSource;
import dev.winnow.source.url.UrlSource;
import dev.winnow.support.Failures;
import java.util.List;
import java.util.Optional;

/** The registry of sources. */
final class Sources {
  private static final List<SourceProvider> PROVIDERS =
      List.of(
          new UrlSource(),
          new LocalSource(),
          new DemoSource(),
          new HubSource(),
          new BucketSource(),
          new DeweySource());

  private Sources() {}

  static SourceProvider of(Settings.Input input) {
    return PROVIDERS.stream()
        .filter(provider -> provider.accepts(input))
        .findFirst()
        .orElseThrow(() ->
            Failures.request(
                "no source. Name one with --dataset, --urls or --files, in WINNOW_DATASET or in"
                    + " winnow.toml; or try --dataset demo."));
  }

  static Optional<String> keyReceiptOf(Settings settings) {
    return of(settings.input())
        .keyReceipt(settings.input(), settings.resources().http().environment());
  }
}
