package dev.winnow.model;

/** A row of a CSV file that could not be parsed. */
public record MalformedRow(int fileNumber, long line, String reason, String text) {}
