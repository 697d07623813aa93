package dev.winnow.scan;

import dev.winnow.WinnowException;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.Failures;

/** A file does not fit the plan's types. The pass ends, and another begins at wider ones. */
public final class Widening extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final transient Schema columns;

  private Widening(Schema columns) {
    this.columns = columns;
  }

  static void requireNone(BoundQuery plan, Split split, Schema file, TypeOrigin typeOrigin) {
    Schema wider;
    try {
      var types = new SourceTypes(plan.query);
      wider = types.merge(plan.sampled(), types.deciding(file), typeOrigin);
    } catch (WinnowException clash) {
      throw Failures.in(split.file(), clash);
    }
    if (!wider.equals(plan.sampled())) {
      throw new Widening(wider);
    }
  }
}
