package dev.orrery.internal.api;

/**
 * The superclass of an immutable builder of the public API. It holds what the builder has been
 * told, which the engine reads through {@link Terms#of} and users cannot see.
 *
 * @param <T> the record of those settings
 */
public abstract class HasTerms<T> {
  final T terms;

  protected HasTerms(T terms) {
    this.terms = terms;
  }
}
