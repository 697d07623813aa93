package dev.winnow.model;

/** A row of a CSV file that could not be parsed. */
public record MalformedRow(long line, String reason, String text) {}
