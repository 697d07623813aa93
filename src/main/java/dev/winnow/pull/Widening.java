package dev.winnow.pull;

import dev.winnow.WinnowException;
import dev.winnow.engine.Plan;
import dev.winnow.engine.Typing;
import dev.winnow.model.Schema;
import dev.winnow.support.Failures;

/** A file does not fit the plan's types. The pass ends, and another begins at wider ones. */
final class Widening extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final transient Schema columns;

  private Widening(Schema columns) {
    this.columns = columns;
  }

  static void requireNone(Plan plan, Job job, Schema file, Typing typing) {
    Schema wider;
    try {
      wider = plan.widenedFor(file, typing).orElse(null);
    } catch (WinnowException clash) {
      throw Failures.in(job.file(), clash);
    }
    if (wider != null) {
      throw new Widening(wider);
    }
  }
}
