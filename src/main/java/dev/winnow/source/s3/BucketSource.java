package dev.winnow.source.s3;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.RemoteCatalog;
import dev.winnow.source.SourceProvider;
import java.util.Objects;

/** A bucket at Amazon, at Google, or on another server that speaks S3. */
public final class BucketSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.dataset() != null && BucketAddress.isOne(input.dataset());
  }

  @Override
  public String folderName(Settings.Input input) {
    BucketAddress address = addressOf(input);
    return RemoteCatalog.folderNameOf(address.glob(), address.bucket());
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    Endpoint endpoint = Endpoint.of(addressOf(input), context.environment());
    return new BucketCatalog(
        endpoint,
        new BucketAccess(endpoint, input.requesterPays(), context.environment(), context.clock()),
        context);
  }

  private static BucketAddress addressOf(Settings.Input input) {
    return BucketAddress.parse(Objects.requireNonNull(input.dataset()));
  }
}
