package dev.winnow.source.s3;

import dev.winnow.source.RemoteCatalog;
import dev.winnow.source.SourceProvider;

/** The objects of a bucket, each known by its key, size and ETag. */
final class BucketCatalog extends RemoteCatalog {
  private final Endpoint endpoint;
  private final BucketAccess access;

  BucketCatalog(Endpoint endpoint, BucketAccess access, SourceProvider.Context context) {
    super(new BucketTree(access, context), endpoint.address().glob(), context);
    this.endpoint = endpoint;
    this.access = access;
  }

  /** Two servers may each have a bucket of one name. */
  @Override
  public String identity() {
    return endpoint.address() + (endpoint.custom() == null ? "" : " at " + endpoint.custom());
  }

  @Override
  public void close() {
    access.close();
  }
}
