package dev.winnow.parquet;

/**
 * What an excerpt's plan goes by.
 *
 * @param mergeGapBytes how many unwanted bytes one request less is worth
 * @param cutsPages whether a page may be {@link PagePrefix cut short}
 * @param leastCutBytes what all cuts together must save
 */
public record Skipping(
    long mergeGapBytes, boolean cutsPages, long leastCutBytes, NullCounter counter) {
  Skipping withoutCuts() {
    return new Skipping(mergeGapBytes, false, leastCutBytes, counter);
  }
}
