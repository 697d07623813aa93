package dev.winnow.http;

/** A file's address, which may expire. Its text is a credential. */
public interface Link {
  /** The address to use now, renewed first if it is about to expire. */
  String url();

  /** The address as it stands. */
  String lastUrl();

  /** Replaces an address that was refused, unless that has happened already; false if it cannot. */
  boolean renew(String refusedUrl);

  static Link fixed(String url) {
    return new Link() {
      @Override
      public String url() {
        return url;
      }

      @Override
      public String lastUrl() {
        return url;
      }

      @Override
      public boolean renew(String refusedUrl) {
        return false;
      }
    };
  }
}
