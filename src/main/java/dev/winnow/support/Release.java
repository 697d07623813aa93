package dev.winnow.support;

import java.util.Objects;

/** This build of winnow. */
public final class Release {
  public static final String VERSION =
      Objects.requireNonNullElse(
          Release.class.getPackage().getImplementationVersion(), "(not packaged)");

  private Release() {}
}
