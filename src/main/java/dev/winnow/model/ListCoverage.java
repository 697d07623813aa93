package dev.winnow.model;

import java.util.List;

/** How many of the values of one {@code --in} list were in the rows that a run read. */
public record ListCoverage(
    String column, long values, long matched, List<String> unmatchedExamples) {}
